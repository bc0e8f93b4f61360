import logging
import warnings
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import anyio
from fastapi import FastAPI
from pydantic.warnings import UnsupportedFieldAttributeWarning

from counterfoil import __version__
from counterfoil.api.all_routes import Api
from counterfoil.api.authentication import Authentication
from counterfoil.api.load_shedding import LoadShedding
from counterfoil.api.mcp import serve_mcp
from counterfoil.api.observation import Observation
from counterfoil.api.pages import serve_pages
from counterfoil.api.probes import Probes
from counterfoil.api.problems import answer_failures
from counterfoil.api.rates import Rates
from counterfoil.api.request_sizes import RequestSizes
from counterfoil.api.routes import conversations
from counterfoil.app import App
from counterfoil.base.errors import without_text
from counterfoil.base.spans import flush_spans
from counterfoil.base.threads import in_thread

_log = logging.getLogger(__name__)


def create_api(app: App) -> FastAPI:
    # FastAPI hides this while it declares a route, but a body's model is built later, at its first request.
    warnings.filterwarnings("ignore", category=UnsupportedFieldAttributeWarning)
    probes = Probes(app)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        probes.watch_for_sigterm()
        await in_thread(app.warm_up)
        async with anyio.create_task_group() as group:
            group.start_soon(app.worker.run)
            group.start_soon(app.witness.follow, app.rewinding.settle_a_cut)
            group.start_soon(_reach_out, app)
            yield
            group.cancel_scope.cancel()
        await in_thread(app.witness.close)
        await in_thread(flush_spans)

    api = Api(
        title="Counterfoil",
        version=__version__,
        lifespan=lifespan,
        openapi_url="/api/v1/openapi.json",
        docs_url=None,  # both viewers load their scripts from a CDN
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False},  # they record addresses and exceptions' text
    )
    api.state.services = app
    answer_failures(api)
    api.router.routes += [*conversations.router.routes, *probes.router.routes]
    serve_mcp(api)

    # A request meets these from the last to the first.
    api.add_middleware(RequestSizes)
    rates = Rates(app.settings, app.database, app.keys, app.clock)
    api.add_middleware(Authentication, sign_in=app.sign_in, staff_sign_in=app.staff_sign_in, rates=rates)
    serve_pages(api)
    api.add_middleware(LoadShedding, at_once=app.settings.requests_at_once)
    api.add_middleware(Observation, metrics=app.metrics)
    return api


async def _reach_out(app: App) -> None:
    """Only a head start, so its failure must not end the background work beside it."""
    try:
        await app.reach_out()
    except Exception as error:
        _log.warning("The banks' own servers could not be met at the start: %s", without_text(error))
