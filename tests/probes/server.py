"""A mock of an OpenAI-compatible server on loopback. It answers with a text's first sentence."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        text = body["messages"][0]["content"].rpartition("\n")[2]
        with server.lock:
            server.requests.append((text, body, {k.title(): v for k, v in self.headers.items()}))
            server.open += 1
            server.most_open = max(server.open, server.most_open)
            number = len(server.requests)
        reply = {"status": 200, "content": text.partition(". ")[0] + ".", "finish": "stop"}
        reply |= server.behave(text, number) or {}
        with server.lock:
            server.open -= 1
        choice = {"message": {"content": reply["content"]}, "finish_reason": reply["finish"]}
        usage = {"prompt_tokens": 10, "completion_tokens": 2}
        data = json.dumps({"choices": [choice], "usage": usage, "echo": dict(self.headers)})
        with suppress(OSError):  # the client has given up
            self.send_response(reply["status"])
            self.send_header("Content-Type", "application/json")
            self.send_header("Retry-After-Ms", "1")
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(data.encode())

    def log_message(self, *arguments):
        pass


@contextmanager
def chat_server(behave=lambda text, number: None):
    """`behave` may return a `status`, `content` or `finish` for a request."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.behave, server.lock, server.requests = behave, threading.Lock(), []
        server.open = server.most_open = 0
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
