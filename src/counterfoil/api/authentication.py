"""Who is calling, and whether they are within their rate limit."""

from dataclasses import dataclass, replace

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from counterfoil.api.problems import answer_to
from counterfoil.api.rates import PUZZLE_HEADER, Rates
from counterfoil.base.errors import CounterfoilError, Forbidden, NotSignedIn, Unavailable
from counterfoil.base.patterns import regex
from counterfoil.base.threads import in_thread
from counterfoil.identity.oidc import StaffSignIn
from counterfoil.identity.puzzles import PuzzleDue
from counterfoil.identity.scope import Scope as Caller
from counterfoil.identity.sign_in import ConfirmationDue, SignIn

_MCP = "/mcp"
_API_PATHS = ("/api/", _MCP)
_CALLER = "counterfoil.caller"
_SIGN_IN = "/api/v1/sign-in"
_SIGN_OUT = "/api/v1/sign-out"
_PAST_THE_RATE = "counterfoil.past_the_rate"
# A core that is refused these can serve no customer.
_PUBLIC_KEYS = regex(r"/api/v1/banks/[^/]+/jwks\.json")


@dataclass(frozen=True, slots=True)
class PastTheRate:
    """A sign-in that its address's rate refuses, unless its body shows somebody who is known."""

    refusal: PuzzleDue
    rates: Rates

    def admit(self, who: str | None) -> None:
        if not who:
            raise self.refusal
        self.rates.count_person(who)


def is_api_request(scope: Scope) -> bool:
    """Not a page's file, and not a probe."""
    return bool(scope["type"] == "http" and scope["path"].startswith(_API_PATHS))


class Authentication:
    """Finds out who is calling, and counts the request, before any of its body is read."""

    def __init__(self, app: ASGIApp, sign_in: SignIn, staff_sign_in: StaffSignIn, rates: Rates) -> None:
        self._app = app
        self._sign_in = sign_in
        self._staff = staff_sign_in
        self._rates = rates

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if is_api_request(scope):
            try:
                caller = await in_thread(self._authenticate, scope)
                if isinstance(caller, ConfirmationDue) and scope["path"] != _SIGN_OUT:
                    await self._staff.thread_pool.run(self._staff.confirm, caller.bank_id, caller.session_id)
                    caller = await in_thread(self._authenticate, scope)
                scope[_CALLER] = caller
            except CounterfoilError as refusal:
                return await answer_to(refusal)(scope, receive, send)
        return await self._app(scope, receive, send)

    def _authenticate(self, scope: Scope) -> Caller | CounterfoilError:
        """A refused token is only noted: the route may not need one."""
        headers = Headers(scope=scope)
        token = None if scope["path"].startswith(_SIGN_IN) else bearer_token(headers)
        answer = headers.get(PUZZLE_HEADER, "")
        try:
            caller = self._sign_in.scope_of(require_token(token))
        except ConfirmationDue as due:
            self._rates.count_person(due.session_id)
            return due
        except (NotSignedIn, Forbidden, Unavailable) as refusal:
            self._count_stranger(scope, answer)
            return refusal
        self._rates.count_caller(caller, address_of(scope), answer)
        if scope["path"] == _MCP:
            return replace(caller, is_agent=True)
        if caller.is_agent:
            return Forbidden("This is an agent's token, which works only at /mcp. A person must sign in to do this.")
        return caller

    def _count_stranger(self, scope: Scope, answer: str) -> None:
        if scope["method"] == "GET" and _PUBLIC_KEYS.fullmatch(scope["path"]):
            return
        try:
            self._rates.count_address(address_of(scope), answer)
        except PuzzleDue as refusal:
            if (scope["method"], scope["path"]) != ("POST", _SIGN_IN):
                raise
            scope[_PAST_THE_RATE] = PastTheRate(refusal, self._rates)


def past_the_rate(scope: Scope) -> PastTheRate | None:
    return scope.get(_PAST_THE_RATE)


def address_of(scope: Scope) -> str:
    return str(scope["client"][0]) if scope.get("client") else ""


def caller_of(scope: Scope) -> Caller:
    caller: Caller | CounterfoilError = scope[_CALLER]
    if isinstance(caller, CounterfoilError):
        raise caller
    return caller


def bearer_token(headers: Headers) -> str | None:
    scheme, _, token = headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def require_token(token: str | None) -> str:
    if not token:
        raise NotSignedIn("Send a token from POST /api/v1/sign-in as `Authorization: Bearer TOKEN`.")
    return token
