"""Code asks for a permission, never for a role."""

from enum import StrEnum, auto
from typing import Literal, get_args


class Permission(StrEnum):
    CHAT = auto()
    READ_PUBLIC_DOCUMENTS = auto()
    READ_STAFF_DOCUMENTS = auto()
    OPEN_CASES = auto()

    READ_OWN_ACCOUNTS = auto()
    ACT_ON_OWN_ACCOUNTS = auto()

    READ_REFERENCE = auto()
    READ_RECORDS = auto()
    WORK_CASES = auto()
    PROPOSE_CHANGES = auto()
    CHECK_CHANGES = auto()

    MANAGE_DOCUMENTS = auto()
    MANAGE_USERS = auto()
    MANAGE_BANK = auto()
    READ_TRACES = auto()
    READ_AUDIT = auto()


_ANYONE = frozenset({Permission.CHAT, Permission.READ_PUBLIC_DOCUMENTS})
_STAFF = _ANYONE | {Permission.READ_STAFF_DOCUMENTS}
_BACK_OFFICE = _STAFF | {Permission.READ_REFERENCE, Permission.READ_RECORDS, Permission.WORK_CASES}

ROLES: dict[str, frozenset[Permission]] = {
    "visitor": _ANYONE | {Permission.OPEN_CASES},
    "customer": _ANYONE | {Permission.OPEN_CASES, Permission.READ_OWN_ACCOUNTS, Permission.ACT_ON_OWN_ACCOUNTS},
    "operator": _BACK_OFFICE | {Permission.PROPOSE_CHANGES},
    "checker": _BACK_OFFICE | {Permission.CHECK_CHANGES},
    "admin": _STAFF
    | {
        Permission.MANAGE_DOCUMENTS,
        Permission.MANAGE_USERS,
        Permission.MANAGE_BANK,
        Permission.READ_TRACES,
        Permission.READ_AUDIT,
    },
}

StaffRole = Literal["admin", "checker", "operator"]
STAFF_ROLES: tuple[StaffRole, ...] = get_args(StaffRole)
USER_ROLES = ("customer", *STAFF_ROLES)


def permissions_of(role: str) -> frozenset[Permission]:
    return ROLES.get(role, frozenset())
