import re
from itertools import accumulate

import anyio
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from counterfoil.api.authentication import caller_of, past_the_rate
from counterfoil.api.problems import answer_to, problem
from counterfoil.base.errors import CounterfoilError, Invalid, TooLarge
from counterfoil.identity.permissions import Permission
from counterfoil.knowledge.formats import MAX_FILE_BYTES

LARGEST_BODY = 64 * 1024
DEEPEST_NESTING = 32
SECONDS_TO_SEND = 10
_SECONDS_PAST_THE_RATE = 1
"""Such requests are not counted, so slow ones could otherwise fill the server."""

_UPLOAD = ("POST", "/api/v1/drafts")
_STRINGS_AND_BRACKETS = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|([][{}])', re.DOTALL)


class RequestSizes:
    """Refuses a body that is too large, too deep or too slow in coming, before any parser sees it."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        try:
            checked = await _checked(scope, receive)
        except CounterfoilError as refusal:
            return await answer_to(refusal)(scope, receive, send)
        except HTTPException as refusal:
            return await problem(refusal.status_code, refusal.detail, {"Connection": "close"})(scope, receive, send)
        return await self._app(scope, checked, send)


async def _checked(scope: Scope, receive: Receive) -> Receive:
    if "\0" in scope["path"] or b"%00" in scope["query_string"]:
        raise Invalid("The address holds a NUL character. Leave it out.")
    headers = Headers(scope=scope)
    if (scope["method"], scope["path"]) == _UPLOAD:
        caller_of(scope).require(Permission.MANAGE_DOCUMENTS)
        if headers.get("content-type", "").lower().startswith("multipart/"):
            return _limited(headers, receive, LARGEST_BODY + MAX_FILE_BYTES)
    past = past_the_rate(scope)
    message = await _whole(
        _limited(headers, receive, LARGEST_BODY), _SECONDS_PAST_THE_RATE if past else SECONDS_TO_SEND
    )
    if message is None:
        too_slow = f"The request's body took over {SECONDS_TO_SEND} seconds to come. Send it again."
        raise past.refusal if past else HTTPException(408, too_slow)
    _require_shallow(message.get("body", b""))
    waiting = [message]

    async def again() -> Message:
        return waiting.pop() if waiting else await receive()

    return again


def _limited(headers: Headers, receive: Receive, limit: int) -> Receive:
    too_large = f"The request's body is over {limit} bytes. Send less."
    stated = headers.get("content-length", "")
    if stated.isdecimal() and int(stated) > limit:
        raise TooLarge(too_large)
    received = 0

    async def counted() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > limit:
            raise HTTPException(413, too_large)  # FastAPI turns any other error in reading a body into a 400
        return message

    return counted


async def _whole(receive: Receive, seconds: float) -> Message | None:
    body = b""
    with anyio.move_on_after(seconds):
        while (message := await receive()).get("more_body"):
            body += message.get("body", b"")
        return {**message, "body": body + message.get("body", b"")}
    return None


def _require_shallow(body: bytes) -> None:
    if body.count(b"[") + body.count(b"{") <= DEEPEST_NESTING:
        return
    steps = (1 if bracket in b"[{" else -1 for bracket in _STRINGS_AND_BRACKETS.findall(body) if bracket)
    if max(accumulate(steps), default=0) > DEEPEST_NESTING:
        raise Invalid(f"The request's JSON is nested over {DEEPEST_NESTING} levels deep. Flatten it.")
