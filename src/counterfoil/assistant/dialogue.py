"""A conversation's tasks, and the pure functions that change them. Repair is written here, once, for every skill."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal, Self, TypeAlias

from pydantic import BaseModel, ConfigDict, JsonValue

Mood: TypeAlias = Literal["request", "negated", "past", "supposed", "reported", "question", "later"]
"""Only a request may propose a change. One on a condition, or for a day that no slot took, is for `later`."""

PATIENCE = 2  # how many digressions an unfinished task outlasts


class _State(BaseModel):
    model_config = ConfigDict(frozen=True)

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


class Option(_State):
    label: str
    value: JsonValue


class Question(_State):
    slot: str
    text: str
    options: tuple[Option, ...] = ()


class Filling(_State):
    """Slot values, as JSON. One that could be read in several ways is in `doubts`, until the person says which."""

    slots: dict[str, JsonValue] = {}
    doubts: dict[str, list[JsonValue]] = {}
    ignored: tuple[str, ...] = ()
    """Unknown words that were judged to be talk. The reply names them, in case they weren't."""

    @property
    def names(self) -> set[str]:
        return {*self.slots, *self.doubts}


class Task(Filling):
    skill: str
    intent: str = ""
    within: Task | None = None
    """The talk that this task is a step of, as locking a card may be of a dispute."""
    earlier: dict[str, JsonValue] = {}
    """The slots before the latest follow-up."""
    corrections: int = 0
    """How often a card for it has been replaced."""
    question: Question | None = None
    approval: str | None = None
    confirmed: dict[str, str] = {}
    """The accounts that the person agreed to have read, each with the revision that it had when named."""
    unsure: bool = False
    """The message may have meant something else. A skill with consequences checks first."""
    unplaced: tuple[str, ...] = ()
    """Words of the message that nothing took. The person is asked before the task runs without them."""
    mood: Mood = "request"
    replaces: str | None = None
    """The approval that this task corrects, which is taken back when the task runs."""
    otherwise: Task | None = None
    """Run in this task's place if it finds nothing."""
    suggests: str | None = None
    """The service that the question is about, which its answer offers to start."""
    words: tuple[str, ...] = ()
    """Of a change that staff will decide on, the latest masked messages that asked for it."""
    digressions: int = 0
    page: int = 0
    """Of its long tables, counted from 0."""

    @property
    def is_in_doubt(self) -> bool:
        return bool(self.unplaced) or self.mood != "request"

    def filled(self, filling: Filling) -> Task:
        def kept(values: dict[str, Any]) -> dict[str, Any]:
            return {name: value for name, value in values.items() if name not in filling.names}

        slots, doubts = kept(self.slots) | filling.slots, kept(self.doubts) | filling.doubts
        unanswered = self.but(question=None, approval=None, confirmed={}, replaces=None)
        return unanswered.but(slots=slots, doubts=doubts, ignored=filling.ignored, earlier=self.slots)


class Dialogue(_State):
    waiting: tuple[Task, ...] = ()
    """Tasks that have asked a question, the newest last."""
    last: Task | None = None
    """The task that ran in the latest turn, which a follow-up refers to."""
    proposed: Task | None = None
    """The task behind the latest approval card."""
    offer: Task | None = None
    more: tuple[Task, ...] = ()
    """What "more" runs, for the next page of the latest reply's tables."""
    unclear: int = 0
    language: str | None = None
    secret: str | None = None
    """The kind, such as a PIN or an address, that the latest message named. The next may say "it's 4821"."""

    @property
    def talk(self) -> Task | None:
        """What the latest turn was about."""
        return self.last and (self.last.within or self.last)

    @property
    def amendable(self) -> list[Task]:
        """What "make it 200" could be about, likeliest first."""
        tasks = [task for task in (self.last, self.talk, *reversed(self.waiting), self.proposed) if task]
        return [task for place, task in enumerate(tasks) if task not in tasks[:place]]


@dataclass(frozen=True, slots=True)
class Start:
    task: Task


@dataclass(frozen=True, slots=True)
class Amend:
    """Fills a missing slot, corrects one, or asks the same again with one changed."""

    task: Task
    filling: Filling
    unplaced: tuple[str, ...] = ()
    mood: Mood = "request"


@dataclass(frozen=True, slots=True)
class Agree:
    pass


@dataclass(frozen=True, slots=True)
class Decline:
    """A plain no. It answers the turn just before, and nothing earlier."""


@dataclass(frozen=True, slots=True)
class Cancel:
    pass


Command: TypeAlias = Start | Amend | Agree | Decline | Cancel


@dataclass(frozen=True, slots=True)
class Move:
    dialogue: Dialogue
    run: Task | None = None
    void: str | None = None
    """The approval that this command takes back."""
    dropped: Task | None = None
    """The question or the offer that it ends."""


def apply(dialogue: Dialogue, command: Command) -> Move:
    """An offer lasts for one turn, so a yes after the topic has changed starts nothing."""
    match command:
        case Start(task):
            return _start(dialogue, task)
        case Amend(task, filling, unplaced, mood):
            amended = task.filled(filling).but(unplaced=unplaced, mood=mood, replaces=task.approval)
            amended = amended.but(corrections=task.corrections + bool(task.approval))
            return _start(dialogue if amended.is_in_doubt else _without(dialogue, task), amended)
        case Agree():
            return _start(dialogue, dialogue.offer) if dialogue.offer else Move(dialogue)
    last, proposed = dialogue.last, dialogue.proposed
    if asked := dialogue.offer or (last if last and last.question else None):
        rest = _without(dialogue, last) if last and last.question else dialogue
        return Move(rest.but(last=None, offer=None), dropped=asked)
    if proposed and (isinstance(command, Cancel) or last == proposed):
        return Move(dialogue.but(waiting=(), last=None, proposed=None), void=proposed.approval)
    return Move(dialogue.but(waiting=()), dropped=dialogue.waiting[-1] if dialogue.waiting else None)


def _start(dialogue: Dialogue, task: Task) -> Move:
    if task.is_in_doubt:
        return Move(dialogue.but(offer=None), task)
    others = tuple(other for other in dialogue.waiting if other.skill != task.skill)
    is_replaced = dialogue.proposed and task.replaces and dialogue.proposed.approval == task.replaces
    proposed = None if is_replaced else dialogue.proposed
    return Move(dialogue.but(waiting=others, offer=None, proposed=proposed), task.but(replaces=None), task.replaces)


def settle(dialogue: Dialogue, task: Task, offer: Task | None) -> Dialogue:
    """Takes in a task that has just run."""
    patient = [
        other.but(digressions=other.digressions + 1) for other in dialogue.waiting if other.digressions < PATIENCE
    ]
    return dialogue.but(
        waiting=(*patient, task.but(digressions=0)) if task.question else tuple(patient),
        last=task.but(digressions=0),
        proposed=task.but(digressions=0) if task.approval else dialogue.proposed,
        offer=offer,
    )


def _without(dialogue: Dialogue, task: Task) -> Dialogue:
    return dialogue.but(
        waiting=tuple(other for other in dialogue.waiting if other != task),
        proposed=None if dialogue.proposed == task else dialogue.proposed,
        offer=None,
    )
