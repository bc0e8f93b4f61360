from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from counterfoil.base.errors import NotSignedIn, Unavailable
from counterfoil.base.threads import in_thread
from counterfoil.remote.identity_verifier import IdentityVerifier


class RequireIdentity:
    """For a bank's own server: checks each request's token, and leaves `request.state.identity`."""

    def __init__(self, app: ASGIApp, verifier: IdentityVerifier) -> None:
        self._app = app
        self._verifier = verifier

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self._app
        if scope["type"] == "http":
            request = Request(scope)
            try:
                request.state.identity = await in_thread(self._verifier.verify, request.headers.get("authorization"))
            except NotSignedIn as error:
                answer = JSONResponse({"error": str(error)}, 401, {"WWW-Authenticate": "Bearer"})
            except Unavailable as error:
                answer = JSONResponse({"error": str(error)}, 503)
        await answer(scope, receive, send)
