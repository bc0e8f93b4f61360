"""All that a skill or a tool outside the package needs. See docs/python.md."""

from counterfoil.approvals.approval import Approval, Line, Proposal, Sheet, Status
from counterfoil.approvals.redemption import Executor, Outcome
from counterfoil.assistant.replies.answer import Answer, Chart, Table
from counterfoil.assistant.skills.accounts import accounts_to_read, named
from counterfoil.assistant.skills.results import Result
from counterfoil.assistant.skills.skill import Arguments as _Arguments
from counterfoil.assistant.skills.skill import Tier, skill
from counterfoil.assistant.skills.tool import Call, tool
from counterfoil.assistant.skills.turn import Turn
from counterfoil.assistant.slots.accounts import ACCOUNTS
from counterfoil.assistant.slots.values import AMOUNT, PERIOD, QUERY
from counterfoil.base.errors import Invalid, NotFound, Unavailable
from counterfoil.base.money import Money
from counterfoil.base.periods import Period
from counterfoil.conversations.reply import Disposition, Route
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Scope
from counterfoil.language.messages import Message

__all__ = [
    "ACCOUNTS",
    "AMOUNT",
    "PERIOD",
    "QUERY",
    "Answer",
    "Approval",
    "Arguments",
    "Call",
    "Chart",
    "Disposition",
    "Executor",
    "Invalid",
    "Line",
    "Message",
    "Money",
    "NotFound",
    "Outcome",
    "Period",
    "Permission",
    "Proposal",
    "Result",
    "Route",
    "Scope",
    "Sheet",
    "Status",
    "Table",
    "Tier",
    "Turn",
    "Unavailable",
    "accounts_to_read",
    "named",
    "skill",
    "tool",
]


# The built-in skills do without this, because finding the docstrings in the source slows every start.
class Arguments(_Arguments, use_attribute_docstrings=True):
    """The bank and the caller are never among them. A field's docstring is its description."""
