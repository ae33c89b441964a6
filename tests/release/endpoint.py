"""The mock endpoint at a fixed address, because stored answers are known by their URL."""

import threading
from contextlib import contextmanager
from http.server import ThreadingHTTPServer

PORT = 28417  # below those that a system hands out
URL = f"http://127.0.0.1:{PORT}/v1"


@contextmanager
def fixed_endpoint(handler):
    """Serve the `Handler` of `tests/probes/server.py`, and yield the list of its requests."""
    with ThreadingHTTPServer(("127.0.0.1", PORT), handler) as server:
        server.behave, server.lock, server.requests = lambda *_: None, threading.Lock(), []
        server.open = server.most_open = 0
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server.requests
        finally:
            server.shutdown()
