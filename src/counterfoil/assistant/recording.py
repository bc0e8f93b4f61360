"""Puts a verified answer into the shapes that are sent and stored."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from time import perf_counter
from typing import Literal, Protocol

from counterfoil import __version__
from counterfoil.assistant.replies.answer import Answer, Part, passages_in
from counterfoil.assistant.replies.compose import Composer, at_length
from counterfoil.assistant.skills.turn import Turn
from counterfoil.assistant.verifier import sources_in
from counterfoil.base.ids import new_id, new_reference
from counterfoil.base.spans import span
from counterfoil.conversations.receipt import Fact, ModelUse, Receipt, Step
from counterfoil.conversations.reply import Citation, ProposedChange, Reply, Route
from counterfoil.identity.bank_settings import ModelTier
from counterfoil.language.messages import Listing, Message


class Metered(Protocol):
    @property
    def use(self) -> ModelUse: ...


@dataclass
class Trace:
    """What the steps of a turn note down for its receipt."""

    steps: list[Step] = field(default_factory=list)
    skills: list[str] = field(default_factory=list)
    confidence: float | None = None
    facts: list[Fact] = field(default_factory=list)
    working: list[list[str]] = field(default_factory=list)
    engine: Literal["embedded", "model"] = "embedded"
    tier: ModelTier = "none"
    """As the rules chose it, whether or not a model is configured."""
    meters: list[Metered] = field(default_factory=list)
    _started: float = field(default_factory=perf_counter)

    @property
    def milliseconds(self) -> float:
        return round((perf_counter() - self._started) * 1000, 2)

    @contextmanager
    def step(self, name: str) -> Iterator[None]:
        start = perf_counter()
        try:
            with span(name):
                yield
        finally:
            self.steps.append(Step(name=name, milliseconds=round((perf_counter() - start) * 1000, 2)))


def _closing_question(answer: Answer) -> list[Part]:
    """The text names the choices too, for a client that draws no buttons."""
    if not (asking := answer.asking):
        return []
    if not asking.choices:
        return [asking.question]
    choices = Listing([choice.label for choice in asking.choices], either=True)
    return [Message("{question} You can choose {choices}.", question=asking.question, choices=choices)]


def reply_of(turn: Turn, answer: Answer, trace: Trace, now: datetime, *, is_first: bool) -> Reply:
    composer = Composer(turn.voice, turn.evidence.published)
    written = composer.write([*at_length(answer.parts, turn.length), *_closing_question(answer)])
    trace.working = [sources_in(piece.part, trace.facts) for piece in written]
    choices = [choice.label for choice in answer.asking.choices] if answer.asking else []
    notice = Message("You are chatting with the automated assistant of {bank}.", bank=turn.settings.name)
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
        service=answer.service,
        form=answer.form,
        approval=answer.approval and ProposedChange.model_validate(answer.approval),
        choices=[composer.say(choice) for choice in choices or answer.prompts],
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
        confidence=None if trace.confidence is None else round(trace.confidence, 3),
        engine=trace.engine,
        tier=trace.tier,
        tools=turn.evidence.tools,
        clauses=reply.citations,
        reads=turn.evidence.reads,
        sums=turn.evidence.sums,
        facts=trace.facts,
        working=trace.working,
        verdict=reply.verdict,
        events=turn.evidence.events,
        model_use=[meter.use for meter in trace.meters],
        steps=trace.steps,
    )
