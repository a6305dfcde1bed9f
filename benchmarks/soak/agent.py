"""A coding agent's side of the MCP server, in bare JSON-RPC, so that the process to kill is the server itself."""

import json
import threading
from contextlib import suppress
from itertools import count
from subprocess import PIPE

from benchmarks.soak.stage import Fault

HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "Coder", "version": "1"}}


class ToolCall:
    """One tool call, waited for to its end. Once a server has accepted it, the next server is only asked to wait."""

    def __init__(self, stage, step):
        _, self._tool, *pairs = step.arguments(stage)
        self._stage, self.step, self._arguments = stage, step, dict(pair.split("=") for pair in pairs)
        self._accepted, self._numbers = None, count()

    def start(self):
        self._result, server = {}, self._stage.start("mcp", stdin=PIPE, stdout=PIPE)
        self._talk = threading.Thread(target=self._see_through, args=[server], daemon=True)
        self._talk.start()
        return server

    def outcome(self, server):
        self._talk.join()
        self._stage.outcome(server)
        if self._result.get("status") != "done" or "errors" in self._result:
            raise Fault(f"{self._tool} ended with {self._result}")
        return self._result

    def _see_through(self, server):
        with suppress(BrokenPipeError, EOFError), server.stdout:
            with server.stdin:
                self._request(server, "initialize", HELLO)
                _send(server, method="notifications/initialized")
                said = self._accepted or self._call(server, self._tool, self._arguments)
                while said.get("status") == "running":
                    self._accepted = said
                    said = self._call(server, "wait", {"dive": said["dive"]})
                self._result = said
            server.stdout.read()

    def _call(self, server, tool, arguments):
        result = self._request(server, "tools/call", {"name": tool, "arguments": arguments})
        return json.loads(result["content"][0]["text"])

    def _request(self, server, method, params):
        _send(server, id=next(self._numbers), method=method, params=params)
        if not (line := server.stdout.readline()).endswith(b"\n"):
            raise EOFError
        return json.loads(line)["result"]


def _send(server, **message):
    server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
    server.stdin.flush()
