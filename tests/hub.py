"""A stand-in for huggingface.co on loopback, which serves one folder under any model name."""

import hashlib
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextmanager
def serve_hub(folder, gate=None):
    """Yield the address and the list of requests. With a `gate`, the weights stop halfway until it is set."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            requests.append(self.path)
            file = folder / self.path.rpartition("/")[2]
            body = file.read_bytes() if file.is_file() else b""
            self.send_response(200 if body else 404)
            self.send_header("X-Repo-Commit", "a" * 40)
            self.send_header("ETag", hashlib.sha256(body).hexdigest())
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            return body

        def do_GET(self):
            body = self.do_HEAD()
            if gate and self.path.endswith(".safetensors"):
                time.sleep(0.5)
                self.wfile.write(body[: len(body) // 2])
                gate.wait(120)
                body = body[len(body) // 2 :]
            with suppress(ConnectionError):  # The client may have given up.
                self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()
