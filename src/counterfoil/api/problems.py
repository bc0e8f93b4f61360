"""Every failure is answered as RFC 9457 problem details."""

import logging
from collections.abc import Mapping
from http import HTTPStatus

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


def answer_failures(api: FastAPI) -> None:
    @api.exception_handler(errors.CounterfoilError)
    async def foreseen(_: Request, error: errors.CounterfoilError) -> JSONResponse:
        return answer_to(error)

    @api.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> JSONResponse:
        # The input is left out on purpose: it may hold a password or a card number.
        faults = [f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:5]]
        return problem(422, "; ".join(faults).encode(errors="replace").decode() + ".")

    @api.exception_handler(HTTPException)
    async def unrouted(_: Request, error: HTTPException) -> JSONResponse:
        return problem(error.status_code, error.detail, error.headers)

    @api.exception_handler(Exception)
    async def unforeseen(_: Request, error: Exception) -> JSONResponse:
        return problem(500, f"Something went wrong on the server, which has logged the cause under {request_id.get()}.")
