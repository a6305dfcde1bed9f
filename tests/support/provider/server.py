"""The HTTP side: refuse a request if its vendor would, or else record it and play the next step of its script."""

import json
import re
import select
import threading
from collections import defaultdict
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer

from tests.support.provider.formats import Chat, format_for
from tests.support.provider.rules import DIALECTS, objection
from tests.support.provider.steps import Cut, Fail, Received, Say, Stall

TICK = 0.01


class Provider:
    def __init__(self):
        self.requests = []
        self.preflights = []
        self.rejections = []
        """Why requests were refused. Any that are left at the end fail the test."""
        self._sent = defaultdict(list)
        self.closed = threading.Event()
        self._scripts = {}
        self._lock = threading.Lock()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.provider = self
        self.url = f"http://127.0.0.1:{self._server.server_address[1]}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(TICK,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closed.set()
        self._server.shutdown()
        self._server.server_close()
        assert not self.rejections, "The vendor would refuse:\n" + "\n".join(self.rejections)

    def script(self, model, *steps):
        """Each step answers one request and the last repeats. `model` is the name on the wire, without "openai/".

        A preflight is answered apart: by the script of `model` and a question mark, if there is one.
        """
        with self._lock:
            self._scripts[model] = list(steps)

    def requests_for(self, model):
        return [received for received in self.requests if received.model == model]

    def refusal(self, request):
        model = request.received.model
        try:
            reason = objection(request, self._sent[type(request), model])
        except (KeyError, TypeError, AttributeError) as error:
            reason = f"The request is malformed: {error!r}"
        if reason is None:
            return None
        self.rejections.append(f"{model} at {request.received.path}: {reason}")
        return Fail(400, reason)

    def remember(self, request, events):
        self._sent[type(request), request.received.model].append(request.sent(events))

    def step_for(self, received):
        if "This is a connection check." in received.text:
            self.preflights.append(received)
            return self._scripts.get(f"{received.model}?", [Say("OK", usage=(1, 1))])[0]
        with self._lock:
            self.requests.append(received)
            steps = self._scripts.get(received.model) or [Fail(404, f"No script for {received.model}.")]
            step = steps.pop(0) if len(steps) > 1 else steps[0]
        return step(received) if callable(step) else step


class _Server(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        self.received = self.receive()
        self.format = format_for(self.path.split("?")[0])
        dialect = self.format and DIALECTS.get(self.format.__name__)
        self.asked = dialect and dialect(self.received)
        provider = self.server.provider
        step = (self.asked and provider.refusal(self.asked)) or provider.step_for(self.received)
        if self.format is None and not isinstance(step, Fail):
            step = Fail(404, f"No such path: {self.path}")
        try:
            {Fail: self.fail, Stall: self.stall, Cut: self.cut}.get(type(step), self.answer)(step)
        except ConnectionError:
            self.received.hung_up.set()

    def do_GET(self):
        self.do_POST()

    def receive(self):
        body = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))) or "{}")
        in_path = re.search(r"/models/([^:]+):", self.path)
        headers = {name.lower(): value for name, value in self.headers.items()}
        return Received(in_path[1] if in_path else body.get("model", ""), self.path, headers, body)

    def answer(self, step):
        while step.wait and not step.wait.is_set():
            self.pause()
        stream = self.format(step, self.received.model)
        content = list(stream.content())
        if self.asked:
            self.server.provider.remember(self.asked, content)
        self.stream(stream, [*content, *stream.ending()])
        self.send(stream.terminator, last=True)

    def cut(self, step):
        stream = self.format(Say(step.text), self.received.model)
        self.stream(stream, [*stream.content(), *([stream.error_event(step.error)] if step.error else [])])
        self.send("", last=step.politely)

    def stall(self, _):
        self.begin(200, {"content-type": "text/event-stream"})
        while True:
            self.send(": keep-alive\n\n")
            self.pause()

    def fail(self, step):
        self.begin(step.status, {"content-type": "application/json", **step.headers})
        error = json.dumps((self.format or Chat).error(step.status, step.message))
        self.send(error if step.body is None else step.body, last=True)

    def pause(self):
        # The request has been read, so anything more on the socket is the client leaving.
        if select.select([self.connection], [], [], TICK)[0] or self.server.provider.closed.is_set():
            raise ConnectionAbortedError

    def stream(self, stream, events):
        self.begin(200, {"content-type": "text/event-stream"})
        for event in events:
            self.send(stream.frame(event))

    def begin(self, status, headers):
        self.send_response(status)
        for name, value in {"transfer-encoding": "chunked", "connection": "close", **headers}.items():
            self.send_header(name, value)
        self.end_headers()

    def send(self, text, last=False):
        data = text.encode()
        self.wfile.write((b"%x\r\n%s\r\n" % (len(data), data) if data else b"") + (b"0\r\n\r\n" if last else b""))

    def log_message(self, *_):
        pass
