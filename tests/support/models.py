"""A model server on loopback that speaks OpenAI's, Anthropic's and Gemini's wire formats, from a script."""

import json
import re
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from counterfoil.assistant.model.settings import ModelSettings

INPUT_TOKENS, OUTPUT_TOKENS = 1000, 100


@dataclass
class Response:
    text: str = ""
    calls: list = field(default_factory=list)
    """Each a tool's name and its arguments: a dict, or raw text."""
    status: int = 200
    headers: dict = field(default_factory=dict)
    cut_off: bool = False
    raw: str | None = None
    stall_at: str | None = None
    """Before this word it waits until `release` is set, or the client hangs up."""
    delay: float = 0


def calls(name, **arguments):
    return Response(calls=[(name, arguments)])


class StubModel:
    """Each step of `script` is a text, a `Response`, or a function from the request to one. The last one repeats."""

    def __init__(self, *script):
        self.script = list(script)
        self.requests = []
        self.headers = []
        self.release = threading.Event()
        self.hung_up = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.stub = self
        self._server.handle_error = lambda *_: None
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.release.set()
        self._server.shutdown()
        self._server.server_close()

    def settings(self, provider="openai", **more):
        name = {"openai": "stub", "anthropic": "claude-sonnet-5-5", "gemini": "gemini-3.5-flash-lite"}[provider]
        url = self.url + ("/v1" if provider == "openai" else "")
        return ModelSettings(**{"model": name, "model_provider": provider, "model_url": url, "model_key": "k"} | more)

    def will(self, *script):
        self.script = list(script)
        self.requests.clear()

    @property
    def sent(self):
        return json.dumps(self.requests, ensure_ascii=False)

    def respond(self, request):
        self.requests.append(request)
        step = self.script.pop(0) if len(self.script) > 1 else self.script[0]
        step = step(request) if callable(step) else step
        return Response(step) if isinstance(step, str) else step


def number_of(words, request):
    """Under which the request lists the source that holds these words."""
    text = "\n".join(message.get("content") or "" for message in request["messages"])
    return re.search(rf"^\[(\d+)\] .*{re.escape(words)}", text, re.MULTILINE)[1]


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def do_POST(self):
        stub = self.server.stub
        stub.headers.append(self.headers)
        response = stub.respond(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        time.sleep(response.delay)
        self.send_response(response.status)
        kind = "text/event-stream" if response.status == 200 else "application/json"
        for name, value in {"Content-Type": kind, **response.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        if response.status != 200:
            error = {"code": response.status, "type": "api_error", "message": "the server's own words"}
            self.wfile.write(json.dumps({"type": "error", "error": error}).encode())
        elif response.raw is not None:
            self.wfile.write(response.raw.encode())
        else:
            self._stream(stub, response)

    def _stream(self, stub, response):
        events = _anthropic if "/messages" in self.path else _gemini if "GenerateContent" in self.path else _openai
        for event in events(self._words(stub, response), response):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())
        if events is _openai and not response.cut_off:
            self.wfile.write(b"data: [DONE]\n\n")

    def _words(self, stub, response):
        for word in re.findall(r"\S+\s*", response.text):
            while word.strip() == response.stall_at and not stub.release.wait(0.01):
                try:
                    self.wfile.write(b": waiting\n\n")
                except OSError:
                    stub.hung_up.set()
                    raise
            yield word

    def log_message(self, *_):
        pass


def _as_text(arguments):
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


def _openai(words, response):
    def chunk(delta, finish=None):
        return envelope | {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}

    envelope = {"id": "1", "object": "chat.completion.chunk", "created": 1, "model": "stub"}
    yield chunk({"role": "assistant"})
    yield from (chunk({"content": word}) for word in words)
    for index, (name, arguments) in enumerate(response.calls):
        function = {"name": name, "arguments": _as_text(arguments)}
        call = {"index": index, "id": f"call{time.monotonic_ns()}", "type": "function", "function": function}
        yield chunk({"tool_calls": [call]})
    if not response.cut_off:
        yield chunk({}, "tool_calls" if response.calls else "stop")
        usage = {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS}
        yield envelope | {"choices": [], "usage": usage | {"total_tokens": INPUT_TOKENS + OUTPUT_TOKENS}}


def _anthropic(words, response):
    usage = {"input_tokens": INPUT_TOKENS, "output_tokens": 1}
    message = {"id": "1", "type": "message", "role": "assistant", "model": "stub", "content": [], "usage": usage}
    yield {"type": "message_start", "message": message}
    blocks = [({"type": "text", "text": ""}, ({"type": "text_delta", "text": word} for word in words))]
    blocks = blocks if response.text else []
    for name, arguments in response.calls:
        block = {"type": "tool_use", "id": f"toolu_{time.monotonic_ns()}", "name": name, "input": {}}
        blocks.append((block, [{"type": "input_json_delta", "partial_json": _as_text(arguments)}]))
    for index, (block, deltas) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
        yield {"type": "content_block_stop", "index": index}
    if not response.cut_off:
        delta = {"stop_reason": "tool_use" if response.calls else "end_turn"}
        yield {"type": "message_delta", "delta": delta, "usage": {"output_tokens": OUTPUT_TOKENS}}
        yield {"type": "message_stop"}


def _gemini(words, response):
    def chunk(part, **more):
        return {"modelVersion": "stub", "candidates": [{"content": {"role": "model", "parts": [part]}, **more}]}

    yield from (chunk({"text": word}) for word in words)
    for name, arguments in response.calls:
        yield chunk({"functionCall": {"name": name, "args": arguments}, "thoughtSignature": "c2lnbmVk"})
    if not response.cut_off:
        usage = {"promptTokenCount": INPUT_TOKENS, "candidatesTokenCount": OUTPUT_TOKENS}
        yield chunk({"text": ""}, finishReason="STOP") | {"usageMetadata": usage}
