"""Every failure is answered as RFC 9457 problem details."""

import logging
import re
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, ConfigDict
from starlette.exceptions import HTTPException

from counterfoil.base import errors
from counterfoil.base.logs import request_id
from counterfoil.storage.database import DatabaseUnavailable

_log = logging.getLogger(__name__)

_STATUS: dict[type[errors.CounterfoilError], int] = {
    errors.NotSignedIn: 401,
    errors.Forbidden: 403,
    errors.NotFound: 404,
    errors.Conflict: 409,
    errors.TooLarge: 413,
    errors.RateLimited: 429,
    errors.Overloaded: 503,
    errors.Unavailable: 503,
}
_CAUSES = {
    "missing": "This is needed",
    "string_too_short": "This is too short",
    "string_too_long": "This is longer than {max_length} characters",
    "too_short": "Give at least {min_length}",
    "too_long": "Give at most {max_length}",
    "string_pattern_mismatch": "This isn't written as it should be. Check it for a slip",
    "decimal_parsing": "Write it as a number, like 15 or 2000.50",
    "int_parsing": "Write it as a whole number",
    "int_type": "Write it as a whole number",
    "int_from_float": "Write it as a whole number",
    "date_from_datetime_parsing": "Give a whole date: its year, month and day",
    "extra_forbidden": "There is no such field",
}


class Problem(BaseModel):
    model_config = ConfigDict(extra="allow")

    type: str = "about:blank"
    title: str
    status: int | str
    """The HTTP status, except in the 409 of an approval, where it is the approval's."""
    detail: str


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    return _response(status, Problem(title=HTTPStatus(status).phrase, status=status, detail=detail), headers)


def describe(error: errors.CounterfoilError) -> tuple[int, Problem]:
    status = next((status for kind, status in _STATUS.items() if isinstance(error, kind)), 422)
    detail = str(error)
    if isinstance(error, DatabaseUnavailable):  # its cause names hosts and users, which is not for callers
        _log.error("%s", detail)
        detail = "The server can't use its database just now. Try again in a moment."
    members = {"title": HTTPStatus(status).phrase, "status": status, "detail": detail, **error.details()}
    return status, Problem.model_validate(members)


def answer_to(error: errors.CounterfoilError) -> JSONResponse:
    status, body = describe(error)
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    if status in (429, 503):
        headers["Retry-After"] = str(error.retry_after if isinstance(error, errors.TryLater) else 5)
    return _response(status, body, headers)


def _response(status: int, body: Problem, headers: Mapping[str, str] | None) -> JSONResponse:
    return JSONResponse(body.model_dump(mode="json"), status, headers, media_type="application/problem+json")


def _in_words(fault: Mapping[str, Any]) -> str:
    """A page shows this to whoever filled in the form, and a program's author can still tell the field by it."""
    place = [str(part + 1) if isinstance(part, int) else part.replace("_", " ") for part in fault["loc"][1:]]
    is_blank = fault["type"] == "string_too_short" and fault["ctx"]["min_length"] == 1
    plain = _CAUSES.get("missing" if is_blank else fault["type"], "").format_map(fault.get("ctx", {}))
    cause = plain or fault["msg"].removeprefix("Value error, ").replace("Input should be", "It must be")
    if fault["type"] == "value_error":  # a validator names its fields as a file does
        cause = re.sub(r"(?<![\w'\"])[a-z]+(?:_[a-z]+)+\b", lambda name: name[0].replace("_", " "), cause)
    where = " ".join(place[-2:] if place and place[-1].isdigit() else place[-1:]).capitalize()
    return f"{where}{': ' * bool(where)}{cause}{'.' * (cause[-1] not in '.?')}"


def answer_failures(api: FastAPI) -> None:
    @api.exception_handler(errors.CounterfoilError)
    async def foreseen(_: Request, error: errors.CounterfoilError) -> JSONResponse:
        return answer_to(error)

    @api.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> JSONResponse:
        # The input is left out on purpose: it may hold a password or a card number.
        return problem(422, " ".join(map(_in_words, error.errors()[:5])).encode(errors="replace").decode())

    @api.exception_handler(HTTPException)
    async def unrouted(_: Request, error: HTTPException) -> JSONResponse:
        return problem(error.status_code, error.detail, error.headers)

    @api.exception_handler(Exception)
    async def unforeseen(_: Request, error: Exception) -> JSONResponse:
        return problem(500, f"Something went wrong on the server, which has logged the cause under {request_id.get()}.")
