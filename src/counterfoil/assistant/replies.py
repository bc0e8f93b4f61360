"""Puts a verified answer into the shapes that are sent and stored."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from time import perf_counter

from counterfoil import __version__
from counterfoil.assistant.answer import Answer, Part
from counterfoil.assistant.compose import Composer, Written
from counterfoil.assistant.turn import Turn
from counterfoil.assistant.verifier.values import passages_in
from counterfoil.base.ids import new_id, new_reference
from counterfoil.conversations.receipt import Fact, Receipt, Step
from counterfoil.conversations.reply import Citation, ProposedChange, Reply, Route
from counterfoil.language.messages import Listing, Message


@dataclass
class Trace:
    """What the steps of a turn note down for its receipt."""

    steps: list[Step] = field(default_factory=list)
    skills: list[str] = field(default_factory=list)
    confidence: float | None = None
    facts: list[Fact] = field(default_factory=list)

    @contextmanager
    def step(self, name: str) -> Iterator[None]:
        start = perf_counter()
        try:
            yield
        finally:
            self.steps.append(Step(name=name, milliseconds=round((perf_counter() - start) * 1000, 2)))


def closing_question(answer: Answer) -> list[Part]:
    """The text names the choices too, for a client that draws no buttons."""
    if not (asking := answer.asking):
        return []
    if not asking.choices:
        return [asking.question]
    choices = Listing([choice.label for choice in asking.choices], either=True)
    return [Message("{question} You can choose {choices}.", question=asking.question, choices=choices)]


def reply_of(
    turn: Turn, answer: Answer, written: Sequence[Written], composer: Composer, now: datetime, *, is_first: bool
) -> Reply:
    choices = [choice.label for choice in answer.asking.choices] if answer.asking else answer.prompts
    notice = Message("You are chatting with the automated assistant of {bank}.", bank=turn.scope.bank.settings.name)
    return Reply(
        id=new_id("rep"),
        reference=new_reference(),
        created_at=now,
        disposition=answer.disposition,
        route=answer.route or Route.NONE,
        text="\n".join(piece.text for piece in written if piece.text),
        blocks=[piece.block for piece in written],
        citations=[Citation.model_validate(passage) for passage in dict.fromkeys(passages_in(answer.parts))],
        suggestions=[Citation.model_validate(passage) for passage in answer.suggestions],
        reads=turn.evidence.reads,
        verdict=answer.verdict,
        approval=answer.approval and ProposedChange.model_validate(answer.approval),
        choices=[composer.say(choice) for choice in choices],
        case=answer.case,
        language=turn.voice.language,
        notice=composer.say(notice) if is_first else None,
    )


def receipt_of(turn: Turn, reply: Reply, trace: Trace) -> Receipt:
    return Receipt(
        release=__version__,
        day=turn.scope.today,
        bank_revision=turn.scope.bank.revision,
        skills=trace.skills,
        confidence=trace.confidence,
        tools=turn.evidence.tools,
        clauses=reply.citations,
        reads=reply.reads,
        sums=turn.evidence.sums,
        facts=trace.facts,
        verdict=reply.verdict,
        events=turn.evidence.events,
        steps=trace.steps,
    )
