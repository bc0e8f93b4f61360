"""The short way to write a skill: a function from typed arguments to a typed result, which is shown by its shape."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from inspect import iscoroutinefunction, signature
from pathlib import Path
from typing import Any, TypeAlias, get_origin, get_type_hints

from pydantic import BaseModel, Field, ValidationError, create_model

from counterfoil.approvals.approval import Note, Proposal
from counterfoil.assistant.replies.answer import Answer
from counterfoil.assistant.skills.accounts import accounts_to_read, own_account
from counterfoil.assistant.skills.proposing import approval_for, proposed
from counterfoil.assistant.skills.results import Page, Prepared, masked, masking_for
from counterfoil.assistant.skills.skill import Audience, Skill, Tier, description_of, wordings_beside
from counterfoil.assistant.skills.tables import shown
from counterfoil.assistant.skills.turn import Turn
from counterfoil.assistant.slots.account_names import Mention
from counterfoil.assistant.slots.accounts import ACCOUNTS
from counterfoil.assistant.slots.by_type import Parameter, parameter, types_in
from counterfoil.assistant.slots.slot import Slot, flag
from counterfoil.assistant.slots.staff_requests import REASON
from counterfoil.base.errors import Invalid
from counterfoil.base.threads import in_thread
from counterfoil.conversations.reply import Route
from counterfoil.identity.permissions import Permission, permissions_of
from counterfoil.language.masking import mask, mask_typed
from counterfoil.language.messages import Listing, Message
from counterfoil.queries.labels import label_of

Call: TypeAlias = Turn
"""What a tool is handed besides its arguments."""
Function: TypeAlias = Callable[[Turn, Any], Awaitable[BaseModel]]

OWN_ACCOUNT_ARGUMENTS = ("account", "account_id", "accountId")
DRAFT = flag("draft", "Keep it as a draft, and don't submit it.")
MORE = flag("rest", "The next page.")

_OWN_REMARKS = {"reason", "note"}
_OWN = (Permission.READ_OWN_ACCOUNTS, Permission.ACT_ON_OWN_ACCOUNTS)


def tool(
    tier: Tier, permission: Permission, *, group: str = "records", wordings: Mapping[str, Sequence[str]] | None = None
) -> Callable[[Callable[[Call, Any], Any]], Skill]:
    """Makes a skill of `def name(call: Call, asked: SomeArguments) -> SomeResult`, and of its docstring.

    The function may be async. A plain one runs in a thread. `group` is the system behind it.
    """

    def declare(run: Callable[[Call, Any], Any]) -> Skill:
        types, folder = get_type_hints(run), wordings_beside(run)
        _, arguments = signature(run).parameters
        return skill_of_tool(
            name=run.__name__,
            description=description_of(run),
            tier=tier,
            permission=permission,
            arguments=types[arguments],
            result=types["return"],
            function=run if iscoroutinefunction(run) else lambda call, asked: in_thread(run, call, asked),
            system=group,
            examples=wordings or {},
            wordings=folder if (folder / "en" / f"tool.{run.__name__}.txt").exists() else None,
        )

    return declare


def skill_of_tool(
    *,
    name: str,
    tier: Tier,
    permission: Permission,
    arguments: type[BaseModel],
    result: type[BaseModel],
    function: Function,
    reads_its_account: bool = True,
    wordings: Path | None = None,
    **more: Any,
) -> Skill:
    if (tier is Tier.WRITE) != issubclass(result, Proposal):
        raise Invalid(f"The tool {name} must return a Proposal if its tier is write, and only then.")
    fields = {info.alias or field: info for field, info in arguments.model_fields.items()}
    dates = [field for field, info in fields.items() if date in types_in(info)]
    parameters = {field: parameter(field, info, ends=dates[1:][-1:] == [field]) for field, info in fields.items()}
    for field in fields.keys() & set(OWN_ACCOUNT_ARGUMENTS if permission in _OWN else ()):
        if not any(get_origin(part) is list or hasattr(part, "model_fields") for part in types_in(fields[field])):
            slot = replace(ACCOUNTS, parameters={field: str}, bind=_own_account)
            parameters[field] = replace(parameters[field], slot=slot)
    is_paged = issubclass(result, Page) and "page" in fields
    audience: Audience = "staff"
    if permission in permissions_of("customer"):
        audience = "everyone" if permission in permissions_of("operator") else "customers"
    extra: list[Slot[Any]] = [DRAFT] if permission is Permission.PROPOSE_CHANGES else [MORE] if is_paged else []
    declared = arguments
    if tier is Tier.WRITE and permission is Permission.PROPOSE_CHANGES and not fields.keys() & _OWN_REMARKS:
        extra.append(REASON)
        why: Any = (REASON.kind | None, Field(None, description=REASON.about))
        declared = create_model(arguments.__name__, __base__=arguments, reason=why)
    return Skill(
        name=f"tool.{name}",
        family=f"tool.{name}",
        intents=(f"tool.{name}",),
        tool_name=name,
        slots=[*(each.slot for each in parameters.values()), *extra],
        run=_Running(name, arguments, parameters, function, reads_its_account),
        route=Route.ACTION if tier is Tier.WRITE else Route.ACCOUNT if audience == "customers" else Route.RECORDS,
        tier=tier,
        permission=permission,
        audience=audience,
        declared_arguments=declared,
        result=Prepared if tier is Tier.WRITE else result,
        wordings=wordings,
        **more,
    )


def _note(turn: Turn) -> Note | None:
    reason = turn.task.slots.get(REASON.name)
    note = Note(words=list(turn.task.words), reason=mask_typed(reason) if isinstance(reason, str) else None)
    return note if note.words or note.reason else None


def _own_account(**given: str) -> tuple[Mention, ...] | None:
    return tuple(Mention((account,)) for account in given.values()) or None


def validated(name: str, model: type[BaseModel], arguments: Mapping[str, object]) -> BaseModel:
    try:
        return model.model_validate(arguments)
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, fault['loc'])) or 'arguments'}: {fault['msg']}" for fault in error.errors())
        raise Invalid(mask(f"The arguments don't fit {name}. {'; '.join(faults)}.")) from None


@dataclass(frozen=True)
class _Running:
    name: str
    arguments: type[BaseModel]
    parameters: Mapping[str, Parameter]
    function: Function
    reads_its_account: bool

    async def __call__(self, turn: Turn) -> Answer:
        if page := self.parameters.get("page"):
            is_the_next = turn.get(MORE)
            turn.forget(MORE, *[page.slot] * bool(turn.task.earlier and not is_the_next))
            if is_the_next:
                turn.keep(page.slot, (turn.get(page.slot) or 1) + 1)
        values = {name: await self._value(turn, each) for name, each in self.parameters.items()}
        given = {name: value for name, value in values.items() if value is not None}
        result = await self.function(turn, validated(self.name, self.arguments, given))
        turn.evidence.looked_up(self.name, None)
        if isinstance(result, Proposal):
            draft, note = (bool(turn.get(DRAFT)), _note(turn)) if result.needs_checker else (False, None)
            return proposed(turn, await approval_for(turn, result, draft=draft, note=note))
        result = turn.evidence.given(self.name, masked(result, masking_for(turn.scope)))
        answer = Answer(shown(result, turn.evidence), result=result)
        if isinstance(result, Page):
            answer.prompts = [Message("More")] * bool(result.more)
            filters = [self._filter(name, value) for name, value in given.items() if not name.startswith("page")]
            turn.evidence.quoted("your message", *filters)
            answer.parts[1:1] = [Message("I looked for: {filters}.", filters=Listing(filters))] if filters else []
        return answer

    async def _value(self, turn: Turn, parameter: Parameter) -> Any:
        value = turn.get(parameter.slot)
        if parameter.slot.name == ACCOUNTS.name and parameter.slot.bind and (value or parameter.required):
            if not self.reads_its_account:
                return (await own_account(turn)).id
            [account, *_] = await accounts_to_read(turn, one=True)
            return turn.evidence.looked_up(self.name, account.id, account=account.id)
        if value is None and parameter.required:
            turn.evidence.quoted("the tool's schema", parameter.question, *(label for label, _ in parameter.choices))
            raise turn.ask(parameter.slot, parameter.question, parameter.choices)
        return value if value != () else None

    def _filter(self, name: str, value: Any) -> Message:
        label = self.parameters[name].slot.label
        return Message("{label} “{value}”", label=label_of(name), value=label(value) if label else value)
