import logging
import os
import signal
import socket
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from tempfile import TemporaryDirectory

import uvicorn
from fastapi import FastAPI

from counterfoil.administration.metrics import SHARED_FOLDER
from counterfoil.api.server import create_api
from counterfoil.app import App
from counterfoil.base.errors import Invalid
from counterfoil.base.logs import log_as_json
from counterfoil.cli.context import open_app
from counterfoil.cli.starting import loading
from counterfoil.language.masking import mask

SECONDS_TO_FINISH = 30

_log = logging.getLogger(__name__)


def serve(app: App, host: str, port: int, *, workers: int = 1, greeting: str = "") -> None:
    """Whatever can go wrong at the start does so here, with a plain message, before uvicorn takes over."""
    _require_free(host, port)
    api = _api_in_this_process(app)
    for warning in app.settings.trial_switches:
        _log.warning(warning)
    app.contacts.stored.reencrypt()
    app.service_details.stored.reencrypt()
    print(greeting or f"Counterfoil is at http://{host}:{port}", flush=True)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # uvicorn raises it again once it has drained
    with _shared_metrics() if workers > 1 else nullcontext():
        uvicorn.run(
            api if workers == 1 else f"{__name__}:{api_for_worker.__name__}",
            factory=workers > 1,
            host=host,
            port=port,
            workers=workers,
            forwarded_allow_ips=[str(network) for network in app.settings.trusted_proxies],
            timeout_lame_duck=app.settings.drain_seconds,
            timeout_graceful_shutdown=SECONDS_TO_FINISH,
            timeout_worker_healthcheck=30,  # loading models on a busy machine can outlast the default
            log_config=None,
            access_log=False,
            server_header=False,
        )


def api_for_worker() -> FastAPI:
    return _api_in_this_process(open_app(will_answer=True))


def _api_in_this_process(app: App) -> FastAPI:
    settings = app.settings
    log_as_json(settings.log_level or ("warning" if app.sign_in.demo else "info"), mask)
    if settings.otlp_url:
        try:
            from counterfoil.remote.span_export import export_spans
        except ImportError:
            raise Invalid("COUNTERFOIL_OTLP_URL needs the extra `otlp`. Install it, or unset the variable.") from None
        export_spans(str(settings.otlp_url))
    with loading(), ThreadPoolExecutor() as beside:
        warmed = beside.submit(app.warm_up)  # much of it is native code, which leaves this thread free
        api = create_api(app)
        warmed.result()
    return api


@contextmanager
def _shared_metrics() -> Iterator[None]:
    with TemporaryDirectory(prefix="counterfoil-metrics-") as folder:
        os.environ[SHARED_FOLDER] = folder
        yield


def _require_free(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        raise Invalid(f"Can't listen on {host}:{port}: {error.strerror}. Choose another with --port.") from None
