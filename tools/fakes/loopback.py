"""What the fake providers share: a server on 127.0.0.1, and faults to order."""

import json
import random
import sys
import threading
from collections import defaultdict, deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Answer(NamedTuple):
    """A body that is not bytes goes as JSON. Status 0 closes the connection with no answer."""

    status: int
    body: object = b""
    headers: tuple = ()


DROPPED = Answer(0)
GARBAGE = Answer(200, b"<html>Sign in to the hotel's network</html>")


class Faults:
    """Faults that a test has ordered, and seeded random ones at `rate`."""

    def __init__(self, *random_faults):
        self._ordered = defaultdict(deque)
        self._random_faults = random_faults
        self._random = random.Random(0)
        self._lock = threading.Lock()

    def order(self, action, fault, times):
        self._ordered[action].extend([fault] * times)

    def next(self, action, rate):
        with self._lock:
            if self._ordered[action]:
                return self._ordered[action].popleft()
            return self._random.choice(self._random_faults) if self._random.random() < rate else None


class Server(ThreadingHTTPServer):
    """Calls `answer(request, body)` for each request, in a thread of its own."""

    request_queue_size = 256

    def __init__(self, answer, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer = answer
        self.address = f"127.0.0.1:{self.server_port}"
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), OSError):  # a client may hang up
            super().handle_error(request, client_address)

    def close(self):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        status, body, headers = self.server.answer(self, self.rfile.read(int(self.headers.get("Content-Length", 0))))
        if status:
            data = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response(status)
            for name, value in (*headers, ("Content-Length", len(data))):
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(data)

    do_GET = do_POST

    def log_message(self, *_):
        pass
