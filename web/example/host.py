"""A stand-in for a bank's site and its back end. With `make demo` running: `python3 web/example/host.py`."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.request import Request, urlopen

DEMO = "http://127.0.0.1:8000"
PRIYA = {"bank": "kestrel", "email": "customer01@kestrel.local", "password": "DemoPass-2026"}


def host(port: int, assistant: str = DEMO) -> ThreadingHTTPServer:
    page = Path(__file__).with_name("index.html").read_text(encoding="utf-8").replace(DEMO, assistant)

    class Site(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.answer(200, {"Content-Type": "text/html"}, page.encode())

        def do_POST(self) -> None:
            if self.path != "/assistant-token":
                who = "priya" if self.path == "/sign-in" else "nobody"
                self.answer(303, {"Location": "/", "Set-Cookie": f"who={who}; HttpOnly; SameSite=Lax"})
            elif "who=priya" in self.headers.get("Cookie", ""):
                self.answer(200, {"Content-Type": "application/json"}, token_for_priya(assistant))
            else:
                self.answer(204, {})

        def answer(self, status: int, headers: dict[str, str], body: bytes = b"") -> None:
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    return ThreadingHTTPServer(("127.0.0.1", port), Site)


def token_for_priya(assistant: str) -> bytes:
    """A real site knows no password: it signs a short-lived JWT for its customer, and answers {"jwt": "..."}."""
    request = Request(f"{assistant}/api/v1/sign-in", json.dumps(PRIYA).encode(), {"Content-Type": "application/json"})
    with urlopen(request, timeout=10) as response:
        return response.read()


if __name__ == "__main__":
    print("The example site is at http://127.0.0.1:8001")
    host(8001).serve_forever()
