"""A seat that is a program. It asks the loopback provider, so its calls are counted, and leaves a child running."""

import json
import os
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

if __name__ == "__main__":
    subprocess.Popen(["sleep", "120"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    body = {"model": "script", "stream": True, "messages": [{"role": "user", "content": sys.stdin.read()}]}
    address = f"{os.environ['MACPROBE_API_BASE']}/chat/completions"
    for line in build_opener(ProxyHandler({})).open(address, json.dumps(body).encode()):
        if line.startswith(b"data: {"):
            for choice in json.loads(line.removeprefix(b"data: "))["choices"]:
                print(choice["delta"].get("content") or "", end="")
