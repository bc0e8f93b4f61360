"""Carries out the commands of one message: applies each to the dialogue, and runs the skill that it calls for."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

from counterfoil.approvals.approval import OPEN, Status
from counterfoil.assistant.answer import Answer, Interruption, Part
from counterfoil.assistant.dialogue import Cancel, Command, Dialogue, Option, Question, Task, apply, settle
from counterfoil.assistant.repertoire import Repertoire
from counterfoil.assistant.skill import Skill
from counterfoil.assistant.turn import Turn
from counterfoil.banking.core import CoreUnavailable, NotOffered
from counterfoil.base.errors import TryLater, Unavailable, without_text
from counterfoil.base.threads import in_thread
from counterfoil.conversations.reply import Disposition, Route
from counterfoil.identity.permissions import Permission
from counterfoil.language.messages import Message
from counterfoil.remote.tool_server import Unreachable
from counterfoil.storage.database import DatabaseUnavailable

_UNCLEAR_TURNS = 3
_NO_PROGRESS = (Disposition.NOT_FOUND, Disposition.OUT_OF_SCOPE)
_CARRIED_OUT = (Status.EXECUTING, Status.UNKNOWN, Status.DONE, Status.SUBMITTED)
# Where a message holds two requests, the reply takes the first of these that either has.
_PRECEDENCE = (Disposition.PROPOSED, Disposition.HANDED_OFF, Disposition.CLARIFY, Disposition.ANSWERED)

_log = logging.getLogger(__name__)


def _cannot_reach(turn: Turn, error: Unavailable) -> Answer:
    if isinstance(error, DatabaseUnavailable):
        raise error
    turn.evidence.note("outage", cause=type(error).__name__)
    sorry = Message("I can't reach the bank's records just now, and I won't guess. Please try again shortly.")
    if isinstance(error, Unreachable) and not isinstance(error, CoreUnavailable):
        system = turn.evidence.given("the bank's settings", error.system)
        sorry = Message("I can't reach {system} just now, and I won't guess. Please try again shortly.", system=system)
    return Answer([sorry, turn.helpline()], Disposition.UNAVAILABLE)


@dataclass
class Conductor:
    repertoire: Repertoire
    turn: Turn
    dialogue: Dialogue

    def __post_init__(self) -> None:
        self.skills_run: list[str] = []

    async def perform(self, commands: Sequence[Command], *, agreed: bool = False) -> Answer:
        """`agreed` is a yes that started nothing."""
        asked_before = self.dialogue.last and self.dialogue.last.question
        answers: list[Answer] = []
        for command in commands:
            if answers and (answers[0].approval or answers[0].asking) and self._is_an_action(command):
                answers[0].parts.append(Message("Once that is settled, ask me for the other change."))
            else:
                answers.append(await self._perform(command))
        if not answers and (answer := await self._still_open(agreed)):
            answers.append(answer)
        answer = _joined(answers) if answers else self._not_understood()
        asked = self.dialogue.last and self.dialogue.last.question
        stuck = not answers or answer.disposition in _NO_PROGRESS or bool(asked and asked == asked_before)
        self.dialogue = self.dialogue.but(unclear=self.dialogue.unclear + 1 if stuck else 0)
        if self.dialogue.unclear >= _UNCLEAR_TURNS and self.turn.scope.can(Permission.OPEN_CASES):
            return self._offer_a_person(answer)
        return self._with_reminder(answer)

    def _is_an_action(self, command: Command) -> bool:
        return not isinstance(command, Cancel) and self._route_of(command.task) is Route.ACTION

    def _route_of(self, task: Task) -> Route:
        skill = self.repertoire.skills.get((task.within or task).skill)
        return skill.route if skill else Route.NONE

    async def _perform(self, command: Command) -> Answer:
        talk = self.dialogue.talk
        in_dispute = talk and talk.skill == "dispute" and not talk.unsure
        move = apply(self.dialogue, command)
        self.dialogue = move.dialogue
        too_late: list[Part] = []
        if move.void:
            approval = await in_thread(self.turn.rooms.proposals.void, self.turn.scope, move.void)
            self.turn.evidence.note("approval_taken_back", approval=approval.id, status=approval.status)
            if approval.status in _CARRIED_OUT:
                too_late = [Message("The earlier request was approved already, so I can't take it back.")]
        if move.run is None:
            if too_late:
                return Answer([*too_late, self.turn.helpline()], Disposition.REFUSED, Route.ACTION)
            if in_dispute:
                return Answer([Message("All right. Your case stays open.")], Disposition.CANCELLED, Route.DISPUTE)
            return Answer([Message("All right, I've dropped that.")], Disposition.CANCELLED, Route.NONE)
        answer = await self._run(move.run)
        answer.parts[:0] = too_late
        return answer

    async def _run(self, task: Task) -> Answer:
        skill = self.repertoire.skills[task.skill]
        turn = replace(self.turn, task=task, preface=[])
        answer = await _answer(skill, turn)
        if task.otherwise and answer.disposition is not Disposition.ANSWERED:
            return await self._run(task.otherwise)
        self.skills_run.append(skill.name)
        answer.parts[:0] = turn.preface
        answer.route = answer.route or self._route_of(task)
        question = None
        if asking := answer.asking:
            options = (Option(label=turn.voice.say(choice.label), value=choice.value) for choice in asking.choices)
            question = Question(slot=asking.slot, text=turn.voice.say(asking.question), options=tuple(options))
        ran = turn.task.but(question=question, approval=answer.approval and answer.approval.id, otherwise=None)
        self.dialogue = settle(self.dialogue, ran, answer.offer)
        return answer

    async def _still_open(self, agreed: bool) -> Answer | None:
        """A typed yes approves nothing: it gets the card again. Anything else unclear gets the open question again."""
        dialogue, turn = self.dialogue, self.turn
        if agreed and dialogue.proposed and dialogue.proposed.approval:
            approval = await in_thread(turn.rooms.proposals.get, turn.scope, dialogue.proposed.approval)
            route = self._route_of(dialogue.proposed)
            if approval.status in OPEN:
                only_the_card = Message("Nothing changes on a typed yes. It takes the Approve button.")
                return Answer([only_the_card], Disposition.PROPOSED, route, approval=approval)
            if dialogue.last == dialogue.proposed:
                closed = Message("That request is no longer open. Ask me again if you want a new one.")
                return Answer([closed], Disposition.CLARIFY, route)
        if dialogue.waiting:
            self.dialogue = dialogue.but(waiting=dialogue.waiting[:-1], offer=None)
            return await self._run(dialogue.waiting[-1])
        return None

    def _not_understood(self) -> Answer:
        self.dialogue = self.dialogue.but(offer=None)
        return Answer(
            [Message("I'm not sure what you need. Could you put it another way?")], Disposition.CLARIFY, Route.NONE
        )

    def _offer_a_person(self, answer: Answer) -> Answer:
        self.dialogue = self.dialogue.but(unclear=0, offer=Task(skill="person", intent="person"))
        offer = Message("I haven't been able to help so far. Shall I pass this to a person?")
        prompts = [Message("Yes"), Message("No")]
        if answer.disposition is Disposition.CLARIFY:
            return Answer([offer], Disposition.CLARIFY, Route.HUMAN, prompts=prompts)
        return replace(answer, parts=[*answer.parts, offer], prompts=prompts)

    def _with_reminder(self, answer: Answer) -> Answer:
        """After a digression, leads back to the question that is still open."""
        if answer.route in (Route.HUMAN, Route.DISPUTE):
            self.dialogue = self.dialogue.but(waiting=self.dialogue.waiting[-1:] if answer.asking else ())
        elif self.dialogue.waiting and not (answer.asking or answer.offer or answer.approval):
            task = self.dialogue.waiting[-1]
            if task.question and task.digressions == 1:
                question = self.turn.evidence.given("the conversation", task.question.text)
                answer.parts.append(Message("Back to what you asked before: {question}", question=question))
        return answer


async def _answer(skill: Skill, turn: Turn) -> Answer:
    scope = turn.scope
    if skill.name in scope.bank.settings.skills_off:
        return _not_here(turn)
    if not scope.can(skill.permission):
        if scope.can(Permission.READ_STAFF_DOCUMENTS):
            return Answer([Message("Your role doesn't allow that.")], Disposition.REFUSED)
        return Answer([Message("Please sign in, and I can help with that.")], Disposition.SIGN_IN_REQUIRED)
    try:
        return await skill.run(turn)
    except Interruption as interruption:
        return interruption.answer
    except NotOffered:
        return _not_here(turn)
    except Unavailable as error:
        return _cannot_reach(turn, error)
    except TryLater:
        raise
    except Exception as error:
        _log.error("The skill %s failed: %s", skill.name, without_text(error))
        turn.evidence.note("skill_failed", skill=skill.name)
        return Answer([Message("Something went wrong on my side."), turn.helpline()], Disposition.UNAVAILABLE)


def _not_here(turn: Turn) -> Answer:
    return Answer([Message("I can't help with that here."), turn.helpline()], Disposition.OUT_OF_SCOPE)


def _joined(answers: list[Answer]) -> Answer:
    if len(answers) == 1:
        return answers[0]
    dispositions = [answer.disposition for answer in answers]
    disposition = next((wanted for wanted in _PRECEDENCE if wanted in dispositions), dispositions[0])
    leading = next(answer for answer in reversed(answers) if answer.disposition is disposition)
    routes = {answer.route for answer in answers}
    return replace(
        leading,
        parts=[part for answer in sorted(answers, key=lambda answer: bool(answer.asking)) for part in answer.parts],
        route=Route.MIXED if routes == {Route.ACCOUNT, Route.POLICY} else leading.route,
        verdict=next((answer.verdict for answer in answers if answer.verdict), None),
    )
