"""What was given for each field of a service. At the first that is missing or unfit, the turn ends by asking."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import Any

from counterfoil.assistant.replies.answer import Interruption, refusal
from counterfoil.assistant.skills.accounts import named, open_accounts, resolve
from counterfoil.assistant.skills.customers.card_locks import card_choices, card_name
from counterfoil.assistant.skills.turn import Turn
from counterfoil.assistant.slots.account_names import Mention
from counterfoil.assistant.slots.cards import CardMention
from counterfoil.assistant.slots.service_fields import AGAIN, LONGEST_TEXT, LOOSE, LOOSE_FOR, UNFIT, Detail, slots_of
from counterfoil.assistant.slots.slot import Slot
from counterfoil.assistant.slots.values import Sum
from counterfoil.base.errors import Invalid
from counterfoil.base.money import Money
from counterfoil.base.threads import in_thread
from counterfoil.cases.case import masked
from counterfoil.language.messages import Argument, Message
from counterfoil.services.details import checked, on_one_line
from counterfoil.services.service import Field, Service

SKIP = Message("Skip")
NOT_KEPT = Message("For your safety, I haven't kept what you typed.")


@dataclass(frozen=True, slots=True)
class Given:
    field: Field
    value: str | None
    """As the bank's systems get it. None if the field was skipped."""
    shown: Argument


@lru_cache(maxsize=1024)
def _slots(service: Service) -> dict[str, Slot[Any]]:
    return {slot.name: slot for slot in slots_of(service)}


async def answers_to(service: Service, turn: Turn) -> list[Given]:
    slots = _slots(service)
    _place_the_loose(service, turn)
    again, unfit = turn.get(AGAIN), turn.get(UNFIT)
    turn.forget(AGAIN, UNFIT)
    for field in service.fields:
        if field.name in (again, unfit):
            question = _Question(turn, field, slots[field.name])
            why = NOT_KEPT if field.is_private else Message("I couldn't use that as an answer.")
            turn.preface += [why] * (field.name == unfit)
            turn.forget(question.slot)
            raise await question.ask()
    return [await _Question(turn, field, slots[field.name]).answer() for field in service.fields]


def _place_the_loose(service: Service, turn: Turn) -> None:
    if (loose := turn.get(LOOSE)) is None:
        return
    choices = [(f"“{field.label}”", field.name) for field in service.fields if field.name in loose]
    name = turn.get(LOOSE_FOR)
    if name is None and choices:
        turn.evidence.given("the bank's services", choices)
        raise turn.ask(LOOSE_FOR, Message("Which answer shall I change?"), choices)
    turn.forget(LOOSE, LOOSE_FOR)
    if name:
        placed = {AGAIN.name: name} if loose.get(name) is None else {name: loose[name]}
        turn.task = turn.task.but(slots=turn.task.slots | placed)


@dataclass(frozen=True, slots=True)
class _Question:
    turn: Turn
    field: Field
    slot: Slot[Any]

    async def answer(self) -> Given:
        turn, field = self.turn, self.field
        value = turn.get(self.slot)
        is_passed_over = field.name in turn.task.slots or turn.conversation_id is None
        if value is None and field.optional and (is_passed_over or await self._choices() == []):
            return Given(field, None, Message("Not given"))
        if field.type == "account":
            return await self._account(value)
        if field.type == "card":
            return await self._card(value)
        if value is None:
            raise await self.ask()
        if field.is_private:
            return await self._detail(value)
        if field.type == "date":
            return await self._date(value)
        if field.type == "amount":
            return await self._amount(value)
        if field.type == "choice" and value not in field.options:
            raise await self.ask()
        if field.type == "number" and masked(turn.scope.bank, value) != value:
            raise await self._unfit(Message("I couldn't use that as an answer."))
        text = masked(turn.scope.bank, on_one_line(value)) if field.type == "text" else value
        if len(text) > LONGEST_TEXT or not text:
            longest = turn.evidence.given("the longest answer", LONGEST_TEXT)
            raise await self._unfit(Message("Please say that in at most {count} characters.", count=longest))
        return Given(field, text, turn.evidence.given("your message", text))

    async def ask(self) -> Interruption:
        asking = self.turn.ask(self.slot, self._wording(), await self._choices() or ())
        asking.answer.prompts = [SKIP] * self.field.optional
        return asking

    def _wording(self) -> Message:
        label = self.field.label
        if self.field.is_private and self.turn.conversation_id:
            return Message("Please fill in the form, which keeps this out of the chat: {label}", label=label)
        question = Message("{question}", question=label)
        if not label.endswith(("?", ".", "।")):
            question = Message("Please give me this: {label}.", label=label.rstrip(":"))
        if self.field.optional and self.field.type not in ("choice", "account", "card"):
            return Message("{question} You can skip this.", question=question)
        return question

    async def _choices(self) -> Sequence[tuple[Argument, Any]] | None:
        """None for a field that is not picked from a list."""
        choices: list[tuple[Argument, Any]]
        if self.field.type == "account":
            accounts = filter(self.field.takes_account, await open_accounts(self.turn))
            choices = [(named(account), Mention((account.id,), chosen=True)) for account in accounts]
        elif self.field.type == "card":
            choices = card_choices([card for card in await self.turn.books.cards() if self.field.takes_card(card)])
        elif self.field.type == "choice":
            choices = [(option, option) for option in self.field.options]
        else:
            return None
        return [*choices, (SKIP, None)] if choices and self.field.optional else choices

    async def _unfit(self, why: Message) -> Interruption:
        self.turn.preface.append(why)
        self.turn.forget(self.slot)
        return await self.ask()

    async def _detail(self, detail: Detail) -> Given:
        scope, details = self.turn.scope, self.turn.services.details
        if detail.given:
            detail = Detail(await in_thread(details.keep, scope, checked(self.field, detail.given, self.turn.voice)))
        elif not detail.id or not await in_thread(details.own, scope, [detail.id]):
            self.turn.forget(self.slot)
            raise await self.ask()
        self.turn.keep(self.slot, detail)
        return Given(self.field, detail.id, Message("As given in the form"))

    async def _date(self, day: date) -> Given:
        today = self.turn.scope.today
        if self.field.when == "future" and day < today:
            raise await self._unfit(Message("{date} has passed.", date=day))
        if self.field.when == "past" and day > today:
            raise await self._unfit(Message("{date} is still to come.", date=day))
        earliest = self.turn.task.slots.get(self.field.not_before or "")
        if isinstance(earliest, str) and day.isoformat() < earliest:
            first = self.turn.evidence.given("your message", date.fromisoformat(earliest))
            raise await self._unfit(Message("{date} is before {first}.", date=day, first=first))
        return Given(self.field, day.isoformat(), day)

    async def _amount(self, typed: Sum) -> Given:
        currency = self.turn.settings.currency
        try:
            amount = Money.parse(typed.value, typed.currency or currency)
        except Invalid:
            amount = None
        if amount is None or amount.minor <= 0 or amount.currency != currency:
            raise await self._unfit(Message("I need an amount above zero, in {currency}.", currency=currency))
        return Given(self.field, str(amount), self.turn.evidence.given("your message", amount))

    async def _account(self, mention: Mention | None) -> Given:
        turn = self.turn
        offered = [account for account in await open_accounts(turn) if self.field.takes_account(account)]
        if not offered:
            raise refusal(Message("I can't see an open account of yours that this is for."), turn.helpline())
        if mention is None and (offered[1:] or self.field.optional):
            raise await self.ask()
        mention = mention or Mention((offered[0].id,))
        others = [each for each in await open_accounts(turn) if each.id in mention.ids]
        if others and not any(each in offered for each in others):
            raise await self._unfit(Message("This isn't for your {account}.", account=named(others[0])))
        account = await resolve(turn, self.slot, mention, offered, self._wording(), lambda choice: choice)
        turn.keep(self.slot, Mention((account.id,)))
        return Given(self.field, account.id, named(account))

    async def _card(self, mention: CardMention | None) -> Given:
        turn = self.turn
        offered = [card for card in await turn.books.cards() if self.field.takes_card(card)]
        if not offered:
            raise refusal(Message("I can't see a card of yours that this is for."), turn.helpline())
        if mention is None and (offered[1:] or self.field.optional):
            raise await self.ask()
        fitting = [card for card in offered if mention is None or card.id in mention.ids]
        if not fitting:
            raise await self._unfit(Message("I can't find that card among those that this is for."))
        if fitting[1:]:
            if mention and mention.each:
                turn.preface.append(Message("Each card needs its own approval. Ask me again for the next one."))
            raise turn.ask(self.slot, self._wording(), card_choices(fitting))
        turn.keep(self.slot, CardMention((fitting[0].id,)))
        return Given(self.field, fitting[0].id, card_name(fitting[0]))
