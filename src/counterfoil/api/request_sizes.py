from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from counterfoil.api.problems import problem
from counterfoil.knowledge.formats import MAX_FILE_BYTES

LARGEST_BODY = 64 * 1024
_UPLOADS = "/api/v1/drafts"


class RequestSizes:
    """Refuses a large body before reading it, or as soon as one without a stated length grows too large."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        limit = LARGEST_BODY + (MAX_FILE_BYTES if scope["path"] == _UPLOADS else 0)
        too_large = f"The request's body is over {limit} bytes. Send less."
        stated = Headers(scope=scope).get("content-length", "")
        if stated.isdecimal() and int(stated) > limit:
            return await problem(413, too_large)(scope, receive, send)
        if "\0" in scope["path"] or b"%00" in scope["query_string"]:
            return await problem(422, "The address holds a NUL character. Leave it out.")(scope, receive, send)
        received = 0

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise HTTPException(413, too_large)
            return message

        return await self._app(scope, counted, send)
