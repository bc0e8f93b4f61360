"""Finds cases by what a caller can tell staff: a reference, a name, a payee, an amount, or what they wrote."""

import re

from sqlalchemy import ColumnElement, and_, exists, func, or_

from counterfoil.cases.tables import cases
from counterfoil.conversations.tables import exchanges
from counterfoil.identity.tables import users
from counterfoil.storage.searching import containing

_MOST_WORDS = 8


def matching(text: str) -> ColumnElement[bool]:
    """Every word must be found somewhere in the case."""
    return and_(*map(_holding, text.split()[:_MOST_WORDS]))


def _holding(word: str) -> ColumnElement[bool]:
    is_of_it = or_(users.c.id == cases.c.user_id, users.c.id == cases.c.assignee)
    places = [
        containing(word, cases.c.id, func.replace(cases.c.id, "-", ""), cases.c.summary, cases.c.transaction_id),
        containing(word, cases.c.payment["payee"].as_string()),
        exists().where(is_of_it, containing(word, users.c.name, users.c.email, users.c.customer_id)),
        exists().where(exchanges.c.conversation_id == cases.c.conversation_id, containing(word, exchanges.c.question)),
    ]
    if re.fullmatch(r"\W?[0-9][0-9.,]{0,15}", word):
        places.append(cases.c.payment["minor"].as_float() == float(re.sub(r"\D", "", word)))
    return or_(*places)
