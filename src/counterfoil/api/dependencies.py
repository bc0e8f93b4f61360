from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from counterfoil.app import App
from counterfoil.base.errors import NotSignedIn
from counterfoil.base.threads import in_thread
from counterfoil.identity.scope import Scope


async def _services(request: Request) -> App:
    app: App = request.app.state.services
    return app


async def _token(given: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]) -> str:
    if given is None:
        raise NotSignedIn("Send a token from POST /api/v1/sign-in as `Authorization: Bearer TOKEN`.")
    return given.credentials


Services = Annotated[App, Depends(_services)]
Token = Annotated[str, Depends(_token)]


async def _caller(app: Services, token: Token) -> Scope:
    return await in_thread(app.sign_in.scope_of, token)


Caller = Annotated[Scope, Depends(_caller)]
