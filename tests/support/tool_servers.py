"""Real MCP servers on loopback: in a thread, and in a process that can be killed."""

import json
import runpy
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import uvicorn
from mcp.server import Server
from mcp_types import CallToolResult, ListToolsResult, TextContent, Tool

from counterfoil.core import IdentityVerifier, RequireIdentity

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples" / "core"


def example(name):
    return SimpleNamespace(**runpy.run_path(str(EXAMPLES / f"{name}.py")))


class Port:
    """A port that stays ours, and that refuses connections while nothing serves on it."""

    def __init__(self):
        self._holder = self._bound(0)
        self.number = self._holder.getsockname()[1]
        self.origin = f"http://127.0.0.1:{self.number}"
        self.url = f"{self.origin}/mcp"

    def listen(self):
        listener = self._bound(self.number)
        listener.listen()
        return listener

    def __del__(self):
        self._holder.close()

    @staticmethod
    def _bound(number):
        bound = socket.socket(proto=socket.IPPROTO_TCP)
        bound.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
        bound.bind(("127.0.0.1", number))
        return bound


@contextmanager
def serving(asgi, port, **options):
    config = uvicorn.Config(asgi, log_config=None, loop="asyncio", timeout_graceful_shutdown=1, **options)
    server = uvicorn.Server(config)
    with port.listen() as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        while thread.is_alive() and not server.started:
            time.sleep(0.005)
        try:
            yield
        finally:
            server.should_exit = True
            thread.join()


def verifier_for(app, port, bank=None):
    return IdentityVerifier(app.servers.public_keys(app.banks.only(bank)), audience=port.url)


class Scripted:
    """Each tool answers with a value, or with what an async function of its arguments gives."""

    def __init__(self, schemas=None, **answers):
        self.answers = answers
        self.schemas = schemas or {}
        self.calls = []

    def asgi(self, verifier=None, *, json_response=True):
        server = Server("scripted", on_list_tools=self._list, on_call_tool=self._call)
        app = server.streamable_http_app(json_response=json_response)
        if verifier:
            app.add_middleware(RequireIdentity, verifier)
        return app

    def sent(self, tool):
        return [call.arguments for call in self.calls if call.tool == tool]

    async def _list(self, context, params):
        schemas = {name: {"type": "object", **self.schemas.get(name, {})} for name in self.answers}
        return ListToolsResult(tools=[Tool(name=name, input_schema=schema) for name, schema in schemas.items()])

    async def _call(self, context, params):
        request, arguments = context.request, params.arguments or {}
        identity = getattr(request.state, "identity", None)
        self.calls.append(
            SimpleNamespace(tool=params.name, arguments=arguments, identity=identity, peer=request.client)
        )
        answer = self.answers[params.name]
        answer = await answer(**arguments) if callable(answer) else answer
        if isinstance(answer, CallToolResult):
            return answer
        return CallToolResult(content=[], structured_content=answer)


def tool_error(text):
    return CallToolResult(content=[TextContent(text=text)], is_error=True)


class CoreProcess:
    """The built-in ledger on a database of its own, served by another process."""

    def __init__(self, database_url, keys, port):
        self._arguments = [database_url, json.dumps(keys), port.url]
        self._port = port
        self._process = None

    def start(self, dies="never"):
        """`dies` is "before" or "after" it commits a transfer."""
        self.kill()
        with self._port.listen() as listener:
            command = [
                sys.executable,
                "-m",
                "tests.support.core_process",
                *self._arguments,
                dies,
                str(listener.fileno()),
            ]
            self._process = subprocess.Popen(command, cwd=ROOT, pass_fds=[listener.fileno()], stdout=subprocess.PIPE)
        assert self._process.stdout.readline() == b"ready\n"

    def kill(self):
        if self._process:
            self._process.kill()
            self._process.communicate()
            self._process = None
