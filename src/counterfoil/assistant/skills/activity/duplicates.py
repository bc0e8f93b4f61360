from counterfoil.assistant.answer import Answer
from counterfoil.assistant.choosing import accounts_to_read
from counterfoil.assistant.skill import skill
from counterfoil.assistant.skills.activity.survey import listed, search, subject_in, with_sources
from counterfoil.assistant.slots.accounts import ACCOUNTS
from counterfoil.assistant.slots.filters import PERIODS
from counterfoil.assistant.slots.subject import SUBJECT
from counterfoil.assistant.turn import Turn
from counterfoil.banking import activity
from counterfoil.conversations.reply import Route
from counterfoil.identity.permissions import Permission
from counterfoil.language.messages import Message


@skill(Route.ACCOUNT, ACCOUNTS, PERIODS, SUBJECT, permission=Permission.READ_OWN_ACCOUNTS)
@with_sources
async def duplicates(turn: Turn) -> Answer:
    found = await search(turn, await accounts_to_read(turn))
    match = subject_in(turn, found.rows)
    runs = [run for run in activity.duplicates(found.rows) if not match or not match.names or match.fits(run[0])]
    if not runs:
        return Answer(
            [
                Message(
                    "I found no duplicate payments on your {accounts} for {period}.",
                    accounts=found.names,
                    period=found.period,
                )
            ]
        )
    return Answer(
        [
            Message(
                "These payments on your {accounts} for {period} may be duplicates:"
                " the same amount went to the same place within a day.",
                accounts=found.names,
                period=found.period,
            ),
            *listed(turn, [row for run in runs for row in run], found.accounts, signed=False),
            Message("If you didn't mean to pay twice, tell me and I'll open a dispute."),
        ],
        prompts=[Message("I was charged twice")],
    )
