"""A web site of a test's own, on loopback."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from xml.sax.saxutils import escape

from tests.helpers import as_bytes


class Asked(NamedTuple):
    path: str
    headers: dict
    body: bytes


class Site(ThreadingHTTPServer):
    """It answers what `serve` has set for a path, and 304 to a matching ETag. `asked` lists the requests."""

    def __init__(self, host="127.0.0.1"):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.answers, self.asked = f"http://{host}:{self.server_port}", {}, []

    def serve(self, path, body=b"", status=200, **headers):
        """A body may be a function that yields its parts."""
        self.answers[path] = status, {name.replace("_", "-"): value for name, value in headers.items()}, body
        return self.url + path

    @property
    def paths(self):
        return [asked.path for asked in self.asked]

    def handle_error(self, *_):
        """A client that hangs up is no fault."""

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.asked.append(Asked(self.path, dict(self.headers), sent))
        status, headers, body = self.server.answers.get(self.path, (404, {}, b""))
        unchanged = "ETag" in headers and headers["ETag"] == self.headers.get("If-None-Match")
        self.send_response(304 if unchanged else status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        for part in [] if unchanged else body() if callable(body) else [as_bytes(body)]:
            self.wfile.write(part)

    do_POST = do_GET  # noqa: N815

    def log_message(self, *_):
        pass


def rss(*items, title="The Courier"):
    """Each item is a dict of its elements, or its id and its text."""

    def element(name, value):
        return f'<enclosure url="{value}" type="audio/mpeg"/>' if name == "enclosure" else tag(name, escape(value))

    def tag(name, inner):
        return f"<{name}>{inner}</{name}>"

    records = (one if isinstance(one, dict) else {"guid": one[0], "description": one[1]} for one in items)
    inner = "".join(tag("item", "".join(element(*part) for part in record.items())) for record in records)
    return f'<?xml version="1.0"?><rss version="2.0"><channel>{element("title", title)}{inner}</channel></rss>'
