"""A small HTTP server of the test's own, on loopback."""

import threading
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, HTTPServer


@dataclass
class Asked:
    method: str
    path: str
    headers: dict
    body: bytes


@contextmanager
def serving(answer, tls=None):
    """Give the server's port. `answer` turns what is `Asked` into a status and a body."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, body = answer(Asked(self.command, self.path, self.headers, content))
            self.send_response(status)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        do_GET = do_POST

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        try:
            yield server.server_port
        finally:
            server.shutdown()
            thread.join()


def use_proxy(monkeypatch, port, bypass=""):
    for name in ("http_proxy", "HTTP_PROXY"):
        monkeypatch.setenv(name, f"http://127.0.0.1:{port}")
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.setenv(name, bypass)


ELSEWHERE = "127.1"
"""A spelling of loopback that the product takes for another host, so that it uses the proxy."""
