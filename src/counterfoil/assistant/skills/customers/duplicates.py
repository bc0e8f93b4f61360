from counterfoil.assistant.records.customer import SEARCHED_DAYS
from counterfoil.assistant.replies.answer import Answer
from counterfoil.assistant.skills.accounts import accounts_to_read
from counterfoil.assistant.skills.customers.history import history, listed, pattern_in, with_sources
from counterfoil.assistant.skills.skill import skill
from counterfoil.assistant.skills.turn import Turn
from counterfoil.assistant.slots.accounts import ACCOUNTS
from counterfoil.assistant.slots.payments import PAYEE
from counterfoil.assistant.slots.values import PERIOD
from counterfoil.banking import activity
from counterfoil.conversations.reply import Route
from counterfoil.identity.permissions import Permission
from counterfoil.language.messages import Message


@skill(Route.ACCOUNT, ACCOUNTS, PERIOD, PAYEE, permission=Permission.READ_OWN_ACCOUNTS)
@with_sources
async def duplicates(turn: Turn) -> Answer:
    """Looks for payments that may have been taken twice, and opens no case."""
    found = await history(turn, await accounts_to_read(turn), turn.get(PERIOD) or SEARCHED_DAYS)
    runs, searched = pattern_in(turn, found, activity.duplicates), found.searched
    if not runs:
        return Answer([Message("I found no duplicate payments on your {accounts} for {period}.", **searched)])
    heading = Message(
        "These payments on your {accounts} for {period} may be duplicates:"
        " the same amount went to the same place within a day.",
        **searched,
    )
    table = listed([row for run in runs for row in run], found.accounts, signed=False)
    offer = Message("If you didn't mean to pay twice, tell me and I'll open a dispute.")
    return Answer([heading, table, offer], prompts=[Message("I was charged twice")])
