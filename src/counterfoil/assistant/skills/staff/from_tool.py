"""Makes a skill of any tool: reads its arguments from the message, asks for what is missing, and shows the result."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from functools import partial
from typing import Any

from counterfoil.approvals.approval import Approval, Status
from counterfoil.assistant.answer import Answer, Interruption, Part
from counterfoil.assistant.choosing import accounts_to_read
from counterfoil.assistant.skill import Audience, Skill
from counterfoil.assistant.skills.staff.fields import Field, fields_of
from counterfoil.assistant.skills.staff.references import WORDINGS
from counterfoil.assistant.skills.staff.showing import shown
from counterfoil.assistant.slots.accounts import ACCOUNTS
from counterfoil.assistant.slots.filters import phrase_flag
from counterfoil.assistant.slots.slot import Found, Slot, Utterance
from counterfoil.assistant.slots.values import Sum
from counterfoil.assistant.turn import Turn
from counterfoil.base.errors import Conflict, Forbidden, Invalid, NotFound, Unavailable
from counterfoil.base.periods import Period
from counterfoil.conversations.reply import Disposition, Route
from counterfoil.identity.permissions import permissions_of
from counterfoil.language.messages import Argument, Listing, Message
from counterfoil.storage.database import DatabaseUnavailable
from counterfoil.tools.catalogue import built_in_tools
from counterfoil.tools.failures import Ambiguous, Worded
from counterfoil.tools.labels import label_of
from counterfoil.tools.registry import Called, NoSuchTool
from counterfoil.tools.results import Page, Tally
from counterfoil.tools.tool import Tier, Tool

_SAYS_MORE = phrase_flag("next_page")


async def _asks_for_more(utterance: Utterance) -> Found[bool] | None:
    """Only on its own, since "next" is also in "next month"."""
    found = await _SAYS_MORE.parse(utterance)
    return found if found and not utterance.words_outside(found.spans) else None


DRAFT = phrase_flag("as_draft")
MORE: Slot[bool] = Slot("next_page", bool, _asks_for_more)
PAGE: Slot[int] = Slot("page_shown", int)


def staff_skills() -> list[Skill]:
    """One for each built-in tool that has a file of wordings."""
    skills = map(skill_for, built_in_tools())
    return [skill for skill in skills if (WORDINGS / "en" / f"{skill.name}.txt").exists()]


def skill_for(tool: Tool) -> Skill:
    fields = fields_of(tool)
    slots = [field.slot for field in fields]
    slots += [DRAFT] if tool.tier is Tier.WRITE else [MORE] if issubclass(tool.result, Page) else []
    is_public = tool.permission in permissions_of("customer")
    audience: Audience = "staff"
    if is_public:
        audience = "everyone" if tool.permission in permissions_of("operator") else "customers"
    return Skill(
        name=tool.switch,
        run=partial(_run, tool, fields),
        route=Route.ACTION if tool.tier is Tier.WRITE else Route.ACCOUNT if audience == "customers" else Route.RECORDS,
        slots=slots,
        permission=tool.permission,
        audience=audience,
        intents=(tool.switch,),
        continued_by=(),
        reverses=None,
        wordings=WORDINGS,
    )


async def _run(tool: Tool, fields: Sequence[Field], turn: Turn) -> Answer:
    given = [(field, value) for field in fields if (value := await _value(turn, field)) is not None]
    arguments = {field.name: field.argument(value) for field, value in given}
    currencies = [value.currency for _, value in given if isinstance(value, Sum) and value.currency]
    if currencies and "currency" in tool.arguments.model_fields:
        arguments["currency"] = currencies[0]
    if issubclass(tool.result, Page) and "page" in tool.arguments.model_fields:
        arguments["page"] = page = (turn.get(PAGE) or 0) + 1 if turn.get(MORE) else 1
        turn.forget(MORE)
        turn.keep(PAGE, page)
    with failures_said(turn, tool.group, fields):
        called = await call(turn, tool.name, arguments, draft=bool(turn.get(DRAFT)))
    if called.approval:
        return proposed(turn, called.approval)
    parts = shown(called.result, turn.evidence)
    if given and isinstance(called.result, Page | Tally):
        parts.insert(1, Message("I looked for: {filters}.", filters=Listing([_filter(*each) for each in given])))
    if called.as_of:
        parts.append(Message("These records are a copy that runs to {date}.", date=called.as_of))
    has_more = isinstance(called.result, Page) and called.result.more
    return Answer(parts, prompts=[Message("More")] if has_more else [])


async def call(turn: Turn, name: str, arguments: dict[str, object], *, draft: bool = False) -> Called:
    called = await turn.rooms.tools.call(
        turn.scope,
        name,
        arguments,
        conversation_id=turn.conversation_id,
        draft=draft,
        language=turn.voice.language,
        consented=turn.task.confirmed,
    )
    turn.evidence.looked_up(name, (called.result, called.as_of))
    for account in called.accounts_read:
        turn.evidence.looked_up(name, None, account=account)
    return called


def proposed(turn: Turn, approval: Approval) -> Answer:
    sheet = turn.evidence.given("the proposal", approval.sheet)
    parts: list[Part] = [Message("{title}.", title=sheet.title)]
    for line in sheet.lines:
        if line.before is None:
            parts.append(Message("{label}: {value}", label=line.label, value=line.value))
        else:
            parts.append(
                Message("{label}: from {before} to {value}", label=line.label, before=line.before, value=line.value)
            )
    parts += [Message("{warning}", warning=warning) for warning in sheet.warnings]
    if approval.status is Status.DRAFT:
        parts.append(Message("This is saved as a draft. No checker sees it until you submit it."))
        return Answer(parts, Disposition.PROPOSED, approval=approval, prompts=[Message("Submit the draft")])
    if approval.needs_checker:
        parts.append(Message("This is waiting for a checker. Nothing changes until they approve it."))
    else:
        parts.append(Message("Nothing changes until you press Approve."))
    return Answer(parts, Disposition.PROPOSED, approval=approval)


@contextmanager
def failures_said(turn: Turn, group: str, fields: Sequence[Field] = ()) -> Iterator[None]:
    try:
        yield
    except Ambiguous as error:
        _admit(turn, error.message, *(label for label, _ in error.choices))
        slot = next(field.slot for field in fields if field.name == error.argument)
        raise turn.ask(slot, error.message, error.choices) from None
    except NoSuchTool:
        raise Interruption(Answer([Message("I can't help with that here.")], Disposition.OUT_OF_SCOPE)) from None
    except DatabaseUnavailable:
        raise
    except Unavailable as error:
        turn.evidence.note("outage", cause=type(error).__name__, group=group)
        down = Message("I can't reach {group} just now, and I won't guess. Please try again shortly.", group=group)
        _admit(turn, down)
        raise Interruption(Answer([down], Disposition.UNAVAILABLE)) from None
    except (NotFound, Conflict, Invalid, Forbidden) as error:
        why = error.message if isinstance(error, Worded) else Message("{reason}", reason=str(error))
        _admit(turn, why)
        raise Interruption(
            Answer([why], Disposition.NOT_FOUND if isinstance(error, NotFound) else Disposition.REFUSED)
        ) from None


def _admit(turn: Turn, *said: Argument) -> None:
    turn.evidence.given("the tool's answer", [value for each in said for _, value in Message("", each=each).values()])


async def _value(turn: Turn, field: Field) -> Any:
    value = turn.get(field.slot)
    if field.slot is ACCOUNTS and (value or field.required):
        return (await accounts_to_read(turn, one=True))[0].id
    if value is None and field.required:
        _admit(turn, field.question, *(label for label, _ in field.choices))
        raise turn.ask(field.slot, field.question, field.choices)
    return value


def _filter(field: Field, value: Any) -> Message:
    said = field.slot.label(value)
    if isinstance(value, Period) and value.start == date.min:
        said = Message("up to {date}", date=value.end)
    return Message("{label} “{value}”", label=label_of(field.name), value=said)
