import socket
import sys

import uvicorn
from fastapi import FastAPI

from counterfoil.api.server import create_api
from counterfoil.app import App
from counterfoil.base.errors import Invalid
from counterfoil.cli.context import open_app


def serve(app: App, host: str, port: int, *, workers: int = 1, greeting: str = "") -> None:
    """Whatever can go wrong at the start does so here, with a plain message, before uvicorn takes over."""
    _require_free(host, port)
    for warning in app.settings.trial_switches:
        print(f"Warning: {warning}", file=sys.stderr)
    app.warm_up()
    print(greeting or f"Counterfoil is at http://{host}:{port}", flush=True)
    target = create_api(app) if workers == 1 else f"{__name__}:{api_for_worker.__name__}"
    uvicorn.run(target, host=host, port=port, workers=workers, factory=workers > 1, log_level="warning")


def api_for_worker() -> FastAPI:
    return create_api(open_app())


def _require_free(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        raise Invalid(f"Can't listen on {host}:{port}: {error.strerror}. Choose another with --port.") from None
