"""Declaring every route would be a sixth of a start. The chat's come first, and the rest when a request needs one."""

from importlib import import_module
from pkgutil import iter_modules
from threading import Lock
from typing import Any

from fastapi import FastAPI
from starlette.routing import Match
from starlette.types import Receive, Scope, Send

from counterfoil.api import routes
from counterfoil.base.threads import in_thread

_declaring = Lock()


class Api(FastAPI):
    _has_all_routes = False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        may_lack_it = scope["type"] == "http" and not self._has_all_routes
        if may_lack_it and not any(route.matches(scope)[0] is Match.FULL for route in self.routes):
            await in_thread(self._add_the_rest)
        await super().__call__(scope, receive, send)

    def openapi(self) -> dict[str, Any]:
        self._add_the_rest()
        return super().openapi()

    def _add_the_rest(self) -> None:
        with _declaring:
            known = set(map(id, self.routes))
            for module in iter_modules(routes.__path__):
                router = import_module(f"{routes.__name__}.{module.name}").router
                self.router.routes += [route for route in router.routes if id(route) not in known]
            self._has_all_routes = True
