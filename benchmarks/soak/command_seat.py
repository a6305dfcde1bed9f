"""A seat that is a program. It asks the loopback provider, so its calls are counted, and leaves a child running.

As a builder, it writes the files that the reply gives.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

if __name__ == "__main__":
    subprocess.Popen(["sleep", "120"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    body = {"model": "script", "stream": True, "messages": [{"role": "user", "content": sys.stdin.read()}]}
    address = f"{os.environ['MACPROBE_API_BASE']}/chat/completions"
    reply = ""
    for line in build_opener(ProxyHandler({})).open(address, json.dumps(body).encode()):
        if line.startswith(b"data: {"):
            for choice in json.loads(line.removeprefix(b"data: "))["choices"]:
                reply += choice["delta"].get("content") or ""
    for name, text in json.loads(reply).get("files", {}).items():
        Path(name).write_text(text)
    print(reply, end="")
