"""What a skill is handed: its slots, the caller's records, and the services that it may use."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Self, TypeAlias, TypeVar
from zoneinfo import ZoneInfo

from pydantic import ValidationError

from counterfoil.approvals.proposals import Proposals
from counterfoil.assistant.dialogue import Task
from counterfoil.assistant.records.cache import RecordCache
from counterfoil.assistant.records.customer import CustomerRecords
from counterfoil.assistant.records.evidence import Evidence
from counterfoil.assistant.replies.answer import Answer, Asking, Choice, Interruption, Part, yes_or_no
from counterfoil.assistant.screening.screen import published_by
from counterfoil.assistant.skills.portal import Screens
from counterfoil.assistant.slots.slot import Slot
from counterfoil.banking.cores import Cores
from counterfoil.banking.staff_reads import StaffReads
from counterfoil.base.clock import Clock
from counterfoil.base.threads import ThreadPool
from counterfoil.cases.cases import Cases
from counterfoil.cases.hand_over import HandOver
from counterfoil.cases.queue import CaseQueue
from counterfoil.cases.tokens import HandOffTokens
from counterfoil.conversations.feedback import AnswerLength, Feedback
from counterfoil.conversations.reply import Disposition
from counterfoil.conversations.transcripts import Transcripts
from counterfoil.identity.bank_settings import BankSettings
from counterfoil.identity.scope import Scope
from counterfoil.knowledge.search.finding import Finding, Searched
from counterfoil.knowledge.services import Knowledge
from counterfoil.language.messages import Argument, Message
from counterfoil.language.voice import Voice
from counterfoil.services.details import Details

T = TypeVar("T")
SearchAgain: TypeAlias = Callable[[str], Awaitable[Searched]]
ForASecondReader: TypeAlias = tuple[str, Searched, SearchAgain]
"""A question, what the ranker made of it, and a way to search in other words."""


@dataclass(frozen=True, slots=True)
class Services:
    """It holds `Proposals` and no `Redemption`, which is why no skill can approve anything."""

    clock: Clock
    cores: Cores
    knowledge: Knowledge
    reranking: ThreadPool
    proposals: Proposals
    cases: Cases
    hand_over: HandOver
    hand_off_tokens: HandOffTokens
    transcripts: Transcripts
    feedback: Feedback
    case_queue: CaseQueue
    records: StaffReads
    screens: Screens
    record_cache: RecordCache
    details: Details


@dataclass
class Turn:
    scope: Scope
    services: Services
    evidence: Evidence
    books: CustomerRecords
    voice: Voice
    conversation_id: str | None = None
    """None where a program calls the skill, and empty in an admin's trial of the chat."""
    length: AnswerLength = AnswerLength.USUAL
    task: Task = field(default_factory=lambda: Task(skill=""))
    preface: list[Part] = field(default_factory=list)
    """Said first, however the skill ends."""
    second_reader: Callable[["Turn", *ForASecondReader], Awaitable[Finding]] | None = None
    """A language model, where there is one, has the last word on which clause answers."""

    @classmethod
    def begin(cls, scope: Scope, services: Services, language: str, **more: Any) -> Self:
        settings, evidence = scope.bank.settings, Evidence(published=published_by(scope.bank.settings))
        evidence.given("the calendar", scope.today)
        evidence.given("the bank's settings", (settings.name, settings.helpline, settings.largest_transfer))
        books = CustomerRecords(services.cores, scope, evidence, services.record_cache)
        return cls(scope, services, evidence, books, settings.voice(language), **more)

    @property
    def settings(self) -> BankSettings:
        return self.scope.bank.settings

    def at_the_bank(self, moment: datetime) -> datetime:
        return moment.astimezone(ZoneInfo(self.settings.timezone))

    def get(self, slot: Slot[T]) -> T | None:
        """The slot's value. If its words could be read in several ways, the turn ends by asking which."""
        if readings := self.task.doubts.get(slot.name):
            values = [slot.load(reading) for reading in readings]
            labels: list[Any] = [slot.label(value) if slot.label else value for value in values]
            self.evidence.quoted("your message", *labels)
            raise self.ask(slot, Message("Which do you mean?"), list(zip(labels, values, strict=True)))
        if self.task.slots.get(slot.name) is None:
            return None
        try:
            return self.evidence.given("your message", slot.load(self.task.slots[slot.name]))
        except ValidationError:  # a bank's server may change a tool's schema between two turns
            return None

    def need(self, slot: Slot[T], question: Message) -> T:
        """The slot's value. If there is none, the turn ends with `question`, and the skill runs again on the answer."""
        value = self.get(slot)
        if value is None:
            raise self.ask(slot, question)
        return value

    def earlier(self, slot: Slot[T]) -> T | None:
        """What the slot held before this follow-up."""
        return slot.load(self.task.earlier[slot.name]) if slot.name in self.task.earlier else None

    def keep(self, slot: Slot[T], value: T) -> None:
        """Saves a value that the skill settled on, for follow-ups to build on."""
        self.task = self.task.but(slots=self.task.slots | {slot.name: slot.dump(value)})

    def forget(self, *slots: Slot[Any]) -> None:
        names = {slot.name for slot in slots}
        self.task = self.task.but(slots={name: value for name, value in self.task.slots.items() if name not in names})

    def ask(
        self,
        slot: Slot[T],
        question: Message,
        choices: Sequence[tuple[Argument, T]] = (),
        disposition: Disposition = Disposition.CLARIFY,
    ) -> Interruption:
        asking = Asking(slot.name, question, [Choice(label, slot.dump(value)) for label, value in choices])
        return Interruption(Answer([], disposition, asking=asking))

    def make_sure(self, question: Message) -> None:
        """If the message may have meant something else, the turn ends by asking, and a yes runs the skill again."""
        if self.task.unsure:
            raise Interruption(yes_or_no([question, self.helpline()], self.task.but(unsure=False)))

    def helpline(self) -> Message:
        """The way to a person."""
        if number := self.settings.helpline:
            return Message("You can ask me for a person, or call {helpline}.", helpline=number)
        return Message("You can ask me for a person.")
