from typing import Annotated

from fastapi import Depends, Query, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from counterfoil.api.authentication import caller_of, require_token
from counterfoil.app import App
from counterfoil.identity.scope import Scope

_Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


async def _services(request: Request) -> App:
    app: App = request.app.state.services
    return app


async def _token(given: _Bearer) -> str:
    return require_token(given.credentials if given else None)


async def _caller(request: Request, _documented: _Bearer) -> Scope:
    return caller_of(request.scope)


Services = Annotated[App, Depends(_services)]
Token = Annotated[str, Depends(_token)]
Caller = Annotated[Scope, Depends(_caller)]
Revision = Annotated[int | None, Query(description="As it was read. The answer is 409 if it has changed since.")]
