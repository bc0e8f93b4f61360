"""Serves the built pages and the widget, and tells browsers what they may do with any answer."""

import json
from pathlib import Path

from fastapi import FastAPI, Request, Response
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.responses import FileResponse
from starlette.routing import Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from counterfoil.api import rates
from counterfoil.api.problems import problem
from counterfoil.app import App
from counterfoil.base.errors import CounterfoilError
from counterfoil.base.threads import in_thread
from counterfoil.identity import passwords

PACKAGE = Path(__file__).parent.parent

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
_EVERY_ANSWER = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Permissions-Policy": "camera=(), geolocation=(), microphone=(), payment=()",
    "Cache-Control": "no-store",
}
_PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, POST, PUT, PATCH, DELETE",
    "Access-Control-Allow-Headers": f"Authorization, Content-Type, {rates.PUZZLE_HEADER}, {passwords.PUZZLE_HEADER}",
    "Access-Control-Max-Age": "600",
}


def serve_pages(api: FastAPI) -> None:
    """Call it after adding other middleware, so that their refusals get these headers too."""
    files = _Bundle(directory=PACKAGE / "static")

    def file_at(path: str, name: str) -> Route:
        async def send(request: Request) -> Response:
            return await files.get_response(name, request.scope)

        return Route(path, send, include_in_schema=False, middleware=[Middleware(GZipMiddleware)])

    async def not_found(scope: Scope, receive: Receive, send: Send) -> None:
        """A person who mistypes an address gets a page, and a program gets a problem."""
        is_a_person = scope["type"] == "http" and "text/html" in Headers(scope=scope).get("accept", "")
        is_for_a_page = is_a_person and not scope["path"].startswith("/api/")
        answer = FileResponse(PACKAGE / "static/index.html", 404) if is_for_a_page else api.router.not_found
        await answer(scope, receive, send)

    api.router.default = not_found
    screens = json.loads((PACKAGE / "screens.json").read_text(encoding="utf-8"))
    api.router.routes += [file_at(screen["path"], "index.html") for screen in screens]
    api.router.routes.append(file_at("/widget.js", "widget.js"))
    api.mount("/static", GZipMiddleware(files))
    api.add_middleware(_ListedOrigins, services=api.state.services)
    api.add_middleware(_with_headers, headers=_EVERY_ANSWER)


class _Bundle(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        is_named_by_content = Path(path).parts[0] == "assets"
        response.headers["Cache-Control"] = "max-age=31536000, immutable" if is_named_by_content else "no-cache"
        # The files are public, and the widget fetches its charts and catalogues from the bank's site.
        response.headers["Access-Control-Allow-Origin"] = "*"
        return response


class _ListedOrigins:
    """Another site may call the API only if the token's bank lists it. Without a token, any bank's list will do."""

    def __init__(self, app: ASGIApp, services: App) -> None:
        self._app = app
        self._services = services

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not scope["path"].startswith("/api/"):
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        origin = _other_origin(headers)
        if origin is None:
            return await self._app(scope, receive, send)
        if not await in_thread(self._is_listed, origin, headers.get("authorization", "")):
            refusal = problem(403, "This site may not use the assistant. Add it to `origins` in the bank's settings.")
            return await refusal(scope, receive, send)
        answer = Response(status_code=204, headers=_PREFLIGHT) if scope["method"] == "OPTIONS" else self._app
        allowed = {"Access-Control-Allow-Origin": origin, "Vary": "Origin"}
        return await _with_headers(answer, allowed)(scope, receive, send)

    def _is_listed(self, origin: str, authorization: str) -> bool:
        try:
            banks = [self._services.sign_in.scope_of(authorization.partition(" ")[2]).bank]
        except CounterfoilError:  # the route will refuse the token, and the widget must be able to read why
            banks = self._services.banks.all()
        return any(origin in bank.settings.origins for bank in banks)


def _other_origin(headers: Headers) -> str | None:
    origin = headers.get("origin")
    # Sec-Fetch-Site survives a proxy that rewrites Host, but browsers send it only over HTTPS and to localhost.
    if origin is None or headers.get("sec-fetch-site") == "same-origin":
        return None
    return None if origin.partition("://")[2] == headers.get("host") else origin


def _with_headers(app: ASGIApp, headers: dict[str, str]) -> ASGIApp:
    async def wrapped(scope: Scope, receive: Receive, send: Send) -> None:
        async def completed(message: Message) -> None:
            if message["type"] == "http.response.start":
                present = MutableHeaders(scope=message)
                for name, value in headers.items():
                    present.setdefault(name, value)
            await send(message)

        await app(scope, receive, completed)

    return wrapped
