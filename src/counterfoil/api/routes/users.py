from typing import Annotated

from fastapi import Query
from pydantic import BaseModel

from counterfoil.api.bodies import Body
from counterfoil.api.dependencies import Caller, Revision, Services
from counterfoil.api.routing import api_router
from counterfoil.identity.invitations import Invitation
from counterfoil.identity.people import Person, User
from counterfoil.identity.permissions import STAFF_ROLES, StaffRole
from counterfoil.identity.scope import Scope
from counterfoil.identity.users import revision_of_role

router = api_router(prefix="/users", tags=["users"])

Filter = Annotated[str, Query(max_length=254)]


class UserView(BaseModel):
    id: str
    name: str
    role: str
    email: str | None
    customer_id: str | None
    disabled: bool
    may_be_invited: bool
    revision: int

    @classmethod
    def of(cls, scope: Scope, user: User) -> "UserView":
        return cls(
            id=user.id,
            name=user.name,
            role=user.role,
            email=user.email or user.provider_address,
            customer_id=user.customer_id,
            disabled=bool(user.disabled_at),
            may_be_invited=user.role in STAFF_ROLES and not user.must_use_provider(scope.bank),
            revision=revision_of_role(user),
        )


class UserPage(BaseModel):
    items: list[UserView]
    next_offset: int | None


class RoleChange(Body):
    role: StaffRole


class NewStaff(Body):
    role: StaffRole
    name: str
    email: str


class AddedStaff(BaseModel):
    user: UserView
    invitation: Invitation | None
    """None where staff sign in through the identity provider."""


@router.get("")
def list_users(
    scope: Caller,
    app: Services,
    q: Filter = "",
    role: Filter = "",
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
) -> UserPage:
    found = app.users.all(scope, role=role, search=q, limit=limit + 1, offset=offset)
    return UserPage(
        items=[UserView.of(scope, user) for user in found[:limit]],
        next_offset=offset + limit if found[limit:] else None,
    )


@router.post("", status_code=201)
def add_staff(body: NewStaff, scope: Caller, app: Services) -> AddedStaff:
    user, invitation = app.invitations.add_user(scope, Person(body.name, body.role, body.email))
    return AddedStaff(user=UserView.of(scope, user), invitation=invitation)


@router.post("/{user_id}/invite")
def invite_again(user_id: str, scope: Caller, app: Services) -> Invitation:
    """Ends a colleague's password and tokens, and lets them choose a new one."""
    return app.invitations.invite(scope, user_id)


@router.put("/{user_id}/role")
def set_role(user_id: str, body: RoleChange, scope: Caller, app: Services, revision: Revision = None) -> UserView:
    return UserView.of(scope, app.users.set_role(scope, user_id, body.role, revision))


@router.post("/{user_id}/disable")
def disable_user(user_id: str, scope: Caller, app: Services) -> UserView:
    return UserView.of(scope, app.users.disable(scope, user_id))


@router.post("/{user_id}/enable")
def enable_user(user_id: str, scope: Caller, app: Services) -> UserView:
    return UserView.of(scope, app.users.enable(scope, user_id))


@router.post("/{user_id}/sign-out")
def sign_user_out(user_id: str, scope: Caller, app: Services) -> UserView:
    return UserView.of(scope, app.users.revoke_tokens(scope, user_id))
