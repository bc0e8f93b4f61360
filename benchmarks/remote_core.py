"""What one call to a remote core costs Counterfoil, against the example core on loopback.

python benchmarks/remote_core.py
"""

import asyncio
import json
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from counterfoil.app import App
from counterfoil.banking.remote.core import RemoteCore
from counterfoil.base.settings import Settings
from counterfoil.core import Caller

EXAMPLE = Path(__file__).parents[1] / "examples" / "core"
CALLS = 300


def start(stack: ExitStack, script: str, *options: str) -> str:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    process = stack.enter_context(subprocess.Popen([sys.executable, EXAMPLE / script, "--port", str(port), *options]))
    stack.callback(process.terminate)
    while process.poll() is None:
        with socket.socket() as attempt:
            if attempt.connect_ex(("127.0.0.1", port)) == 0:
                return f"http://127.0.0.1:{port}"
        time.sleep(0.1)
    sys.exit(f"{script} did not start.")


async def measure(core: RemoteCore, caller: Caller) -> None:
    await core.accounts(caller)
    waits, cpu = [], time.process_time()
    for _ in range(CALLS):
        sent = time.perf_counter()
        await core.accounts(caller)
        waits.append(time.perf_counter() - sent)
    print(f"CPU in Counterfoil: {(time.process_time() - cpu) / CALLS * 1000:.1f} ms a call")
    print(f"Median round trip, with the core and its REST API: {statistics.median(waits) * 1000:.1f} ms")


def main() -> None:
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        app = stack.enter_context(App(Settings(home=home, database_url=None)))
        bank = app.importer.import_folder(EXAMPLE / "alder").bank
        (home / "keys.json").write_text(json.dumps(app.servers.public_keys(bank)))
        api = start(stack, "rest_api.py", "--data", str(home / "alder.db"))
        core = start(stack, "server.py", "--api", api, "--keys", str(home / "keys.json"))
        asyncio.run(measure(app.cores.remote(bank, f"{core}/mcp"), Caller(bank.id, "C-100", app.clock.today("UTC"))))


if __name__ == "__main__":
    main()
