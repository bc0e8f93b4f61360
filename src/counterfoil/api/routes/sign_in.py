import logging
from contextlib import suppress
from datetime import date
from typing import Annotated

from fastapi import Request, Response
from pydantic import BaseModel, Field

from counterfoil.api.authentication import address_of, past_the_rate
from counterfoil.api.bodies import Body
from counterfoil.api.dependencies import Caller, Services, Token
from counterfoil.api.routing import api_router
from counterfoil.base.errors import CounterfoilError, Invalid, Unavailable
from counterfoil.base.threads import in_thread
from counterfoil.identity.bank_settings import DEMO_LANGUAGES, Mode
from counterfoil.identity.oidc import Redirect
from counterfoil.identity.passwords import PUZZLE_HEADER, Source
from counterfoil.identity.permissions import Permission, permissions_of
from counterfoil.identity.scope import Bank
from counterfoil.language.own_words import own_words
from counterfoil.storage.database import DatabaseUnavailable

_log = logging.getLogger(__name__)
router = api_router(tags=["sign-in"])

Short = Annotated[str, Field(max_length=256)]
Long = Annotated[str, Field(max_length=16_384)]


class Credentials(Body):
    """`bank` alone for a visitor; with `email` and `password`; or with the bank's own JWT as `token`."""

    bank: Short
    email: Short | None = None
    password: Short | None = None
    token: Long | None = None
    device: Short | None = None
    """From this browser's last sign-in with a password. With it, nothing that strangers do costs it a puzzle."""


class Acceptance(Body):
    invitation: Long
    password: Short


class OidcStart(Body):
    bank: Short
    fresh: bool = False


class OidcReturn(Body):
    handle: Long
    code: Long
    state: Short


class PasswordChange(Body):
    current_password: Short
    new_password: Short


class SignedIn(BaseModel):
    token: str


class SignedInWithPassword(SignedIn):
    device: str | None = None


class ProviderSignOut(BaseModel):
    url: str


class Branding(BaseModel):
    """What anyone may know of a bank."""

    slug: str
    name: str
    colour: str
    locale: str
    languages: list[str]
    languages_on_request: list[str]
    """The demo's, until `POST /banks/{bank}/demo-languages` has made them ready."""
    currency: str
    timezone: str
    helpline: str | None
    mode: Mode
    oidc: bool
    demo: bool
    words: dict[str, dict[str, str]]
    """By language, what it says in place of "bank" and "customer"."""

    @classmethod
    def of(cls, bank: Bank, *, under_demo: bool) -> "Branding":
        shown = bank.settings.model_dump(include=set(cls.model_fields))
        shown["words"] = {code: own_words(bank.settings.institution, code) for code in ("en", *bank.settings.languages)}
        demo = bank.demo and under_demo
        shown["languages_on_request"] = [code for code in DEMO_LANGUAGES if demo and code not in shown["languages"]]
        return cls(slug=bank.id, oidc=bool(bank.settings.staff_sign_in), demo=demo, **shown)


class BankList(BaseModel):
    items: list[Branding]


class Me(BaseModel):
    id: str
    name: str
    role: str
    permissions: list[Permission]
    today: date
    bank: Branding


@router.get("/banks")
def list_banks(app: Services) -> BankList:
    return BankList(items=[Branding.of(bank, under_demo=app.sign_in.demo) for bank in app.banks.all()])


@router.post("/banks/{bank}/demo-languages", status_code=204)
async def offer_demo_languages(bank: str, app: Services) -> None:
    """Only under `counterfoil demo`. The first call may download an encoder."""
    try:
        await in_thread(app.offer_demo_languages, bank)
    except DatabaseUnavailable:
        raise
    except Unavailable as error:
        _log.error("%s", error)
        raise Unavailable(
            "Spanish and Bangla need a larger model, which couldn't be downloaded, so the demo stays in English. "
            "Check the connection and choose again. The demo's terminal says how to do it offline."
        ) from None
    await app.reach_out()


@router.post("/sign-in", response_model_exclude_none=True)
async def sign_in(body: Credentials, app: Services, request: Request) -> SignedInWithPassword:
    if past := past_the_rate(request.scope):
        await in_thread(past.admit, await _known_by(body, app))
    match body.email, body.password, body.token:
        case None, None, None:
            token = await in_thread(app.sign_in.visitor, body.bank)
        case str(email), str(password), None:
            source = Source(address_of(request.scope), body.device or "", answer=request.headers.get(PUZZLE_HEADER, ""))
            pool = app.sign_in.passwords.thread_pool
            return await _with_device(
                app, await pool.run(app.sign_in.with_password, body.bank, email, password, source)
            )
        case None, None, str(bank_token):
            token = await app.customer_sign_in.thread_pool.run(app.customer_sign_in.exchange, body.bank, bank_token)
        case _:
            raise Invalid("Give an e-mail address with a password, or the bank's token, or neither for a visitor.")
    return SignedInWithPassword(token=token)


@router.post("/sign-in/invitation")
async def accept_invitation(body: Acceptance, app: Services) -> SignedInWithPassword:
    """Sets the invited user's password. An invitation works once."""
    pool = app.sign_in.passwords.thread_pool
    return await _with_device(app, await pool.run(app.invitations.accept, body.invitation, body.password))


@router.post("/sign-in/oidc")
async def begin_oidc(body: OidcStart, app: Services) -> Redirect:
    """Keep `handle`, and send the browser to `url`."""
    return await app.staff_sign_in.thread_pool.run(app.staff_sign_in.begin, body.bank, fresh=body.fresh)


@router.post("/sign-in/oidc/finish")
async def finish_oidc(body: OidcReturn, app: Services) -> SignedIn:
    return SignedIn(
        token=await app.staff_sign_in.thread_pool.run(app.staff_sign_in.finish, body.handle, body.code, body.state)
    )


@router.post("/sign-out", response_model=ProviderSignOut, responses={204: {"description": "Signed out"}})
async def sign_out(token: Token, app: Services) -> ProviderSignOut | Response:
    """After a sign-in at the identity provider, send the browser to `url`, to end the session there too."""
    staff = app.staff_sign_in
    # Only those who must wait for the provider queue for it.
    url = await (staff.thread_pool.run if app.sign_in.read(token).session_id else in_thread)(staff.sign_out, token)
    return ProviderSignOut(url=url) if url else Response(status_code=204)


@router.get("/me")
async def me(scope: Caller, app: Services) -> Me:
    return Me(
        id=scope.user_id,
        name=scope.name,
        role=scope.role,
        permissions=sorted(permissions_of(scope.role)),
        today=scope.today,
        bank=Branding.of(scope.bank, under_demo=app.sign_in.demo),
    )


@router.post("/me/password")
async def change_password(body: PasswordChange, scope: Caller, app: Services) -> SignedInWithPassword:
    """Voids every token of the caller's, and gives a new one."""
    passwords = app.sign_in.passwords
    proven = await passwords.thread_pool.run(passwords.change, scope, body.current_password, body.new_password)
    return await _with_device(app, await in_thread(app.sign_in.with_proof, scope.bank, proven))


@router.post("/me/agent-token")
def issue_agent_token(_: Caller, token: Token, app: Services) -> SignedIn:
    """A token for an MCP client. It works only at `/mcp`, so it can never approve."""
    return SignedIn(token=app.sign_in.for_agent(token))


async def _known_by(body: Credentials, app: Services) -> str | None:
    with suppress(CounterfoilError):
        if body.token:
            return await app.customer_sign_in.thread_pool.run(app.customer_sign_in.named_by, body.bank, body.token)
        if body.email and body.device:
            return await in_thread(app.sign_in.passwords.known_by, body.bank, body.email, body.device)
    return None


async def _with_device(app: Services, token: str) -> SignedInWithPassword:
    return SignedInWithPassword(token=token, device=await in_thread(app.sign_in.device_for, token))
