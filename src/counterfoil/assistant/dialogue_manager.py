"""Carries out the commands of one message: applies each to the dialogue, and runs the skill that it calls for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from counterfoil.approvals.approval import OPEN
from counterfoil.approvals.schedule_wording import CANCEL
from counterfoil.assistant.dialogue import (
    Agree,
    Amend,
    Command,
    Dialogue,
    Move,
    Option,
    Question,
    Start,
    Task,
    apply,
    settle,
)
from counterfoil.assistant.replies.answer import Answer, Part, Quote, asking_back, yes_or_no
from counterfoil.assistant.skills.customers.dispute import CASE
from counterfoil.assistant.skills.customers.people import TO_A_PERSON
from counterfoil.assistant.skills.doubts import about_the_doubt, in_quotes
from counterfoil.assistant.skills.general.requests import standing, take_back
from counterfoil.assistant.skills.guarded import answer_of
from counterfoil.assistant.skills.paging import cut_to_page
from counterfoil.assistant.skills.registry import Registry
from counterfoil.assistant.skills.skill import Skill, Tier
from counterfoil.assistant.skills.turn import Turn
from counterfoil.assistant.understanding.catalogue import OTHER_SERVICE
from counterfoil.base.threads import in_thread
from counterfoil.conversations.receipt import PARTLY_ANSWERED
from counterfoil.conversations.reply import UNMET, Disposition, Route
from counterfoil.identity.permissions import Permission
from counterfoil.language.messages import Message

_UNCLEAR_TURNS = 3
_MESSAGES_KEPT = 4
_NO_PROGRESS = (Disposition.NOT_FOUND, Disposition.OUT_OF_SCOPE)
# Where a message holds two requests, the reply takes the first of these that either has.
_PRECEDENCE = (Disposition.PROPOSED, Disposition.HANDED_OFF, Disposition.CLARIFY, Disposition.ANSWERED)


@dataclass
class DialogueManager:
    registry: Registry
    skills: Mapping[str, Skill]
    turn: Turn
    dialogue: Dialogue
    message: str = ""
    """Masked."""
    skills_run: list[str] = field(default_factory=list)

    async def perform(self, commands: Sequence[Command]) -> Answer:
        asked_before = self.dialogue.last and self.dialogue.last.question
        self.dialogue = self.dialogue.but(more=())
        answers: list[Answer] = []
        for command in sorted(commands, key=_is_lacking):  # its offer of a person must not hold up a change
            held = next((answer for answer in answers if answer.approval or answer.asking or answer.offer), None)
            if held and self._is_a_change(command):
                held.parts.append(Message("Once that is settled, ask me for the other change."))
            elif answer := await self._perform(command):
                answers.append(answer)
        if not answers and self.dialogue.waiting:
            *others, task = self.dialogue.waiting
            self.dialogue = self.dialogue.but(waiting=tuple(others), offer=None)
            answers.append(await self._run(task))
        if _fall_short(answers, self.turn):
            self.turn.evidence.note(PARTLY_ANSWERED)
        answer = _joined(answers) if answers else self._not_understood()
        self.dialogue = self.dialogue.but(offer=answer.offer)
        asked = self.dialogue.last and self.dialogue.last.question
        stuck = not answers or answer.disposition in _NO_PROGRESS or bool(asked and asked == asked_before)
        self.dialogue = self.dialogue.but(unclear=self.dialogue.unclear + 1 if stuck else 0)
        if self.dialogue.unclear >= _UNCLEAR_TURNS and self.turn.scope.can(Permission.OPEN_CASES):
            return self._offer_a_person(answer)
        return self._with_reminder(answer)

    def _is_a_change(self, command: Command) -> bool:
        return isinstance(command, Start | Amend) and self.skills[command.task.skill].tier is Tier.WRITE

    def _route_of(self, task: Task) -> Route:
        skill = self.skills.get((task.within or task).skill)
        return skill.route if skill else Route.NONE

    def _service_of(self, task: Task) -> str | None:
        skill = self.skills.get(task.skill)
        return skill.service.name if skill and skill.service else None

    async def _perform(self, command: Command) -> Answer | None:
        talk, move = self.dialogue.talk, apply(self.dialogue, command)
        self.dialogue = move.dialogue
        if move.run:
            return await self._replace(move, move.run)
        if isinstance(command, Agree):
            return await self._typed_yes()
        if move.void:
            answer = await take_back(self.turn, move.void)
            if answer.approval:
                self.dialogue = settle(self.dialogue, Task(skill="withdraw_case", approval=answer.approval.id), None)
            return answer
        if talk and CASE.name in talk.names and move.dropped:
            return Answer([Message("All right. Your case stays open.")], Disposition.CANCELLED, Route.DISPUTE)
        if move.dropped:
            return Answer([Message("All right, I won't go on with that.")], Disposition.CANCELLED, Route.NONE)
        return asking_back(Message("All right. I have changed nothing. What would you like to do?"))

    async def _replace(self, move: Move, task: Task) -> Answer:
        """A correction that comes too late starts afresh, so that "50 more" isn't added to what has moved already."""
        earlier: list[Part] = []
        if move.void:
            taken_back = await take_back(self.turn, move.void, replaced=True)
            earlier = taken_back.parts
            task = task if taken_back.disposition is Disposition.CANCELLED else task.but(earlier={})
        answer = await self._run(task)
        answer.parts[:0] = earlier
        return answer

    async def _run(self, task: Task) -> Answer:
        if (skill := self.skills.get(task.skill)) is None:
            return self._not_understood()
        is_for_staff_to_read = skill.permission is Permission.PROPOSE_CHANGES or skill.name == CANCEL
        if is_for_staff_to_read and task.words[-1:] != (self.message,):
            task = task.but(words=(*task.words, self.message)[-_MESSAGES_KEPT:])
        turn = replace(self.turn, task=task, preface=[])
        is_allowed = turn.scope.can(skill.permission) and self.registry.is_on(turn.scope, skill)
        if task.is_in_doubt and is_allowed and not turn.books.is_down:
            turn.evidence.note("not_placed", skill=skill.name, mood=task.mood, words=list(task.unplaced))
            return replace(about_the_doubt(turn, skill), service=self._service_of(task))
        answer = await answer_of(self.registry, skill, turn)
        is_open = answer.disposition is not Disposition.ANSWERED
        if task.otherwise and is_open and not (answer.suggestions and task.otherwise.skill == "off_topic"):
            instead = await self._run(task.otherwise)
            return _with_the_closest(instead, answer) if answer.suggestions else instead
        self.skills_run.append(skill.name)
        answer.parts[:0] = turn.preface
        if cut_to_page(answer, task.page, turn.length, turn.evidence):
            again = task.but(
                page=task.page + 1, confirmed=turn.task.confirmed, otherwise=None, suggests=None, ignored=()
            )
            self.dialogue = self.dialogue.but(more=(*self.dialogue.more, again))
        if task.ignored:
            answer.parts.append(Message("I took {words} to make no difference.", words=in_quotes(turn, task.ignored)))
        if task.suggests and not (answer.asking or self.dialogue.waiting):
            self._suggest(task.suggests, answer)
        answer.route = answer.route or self._route_of(task)
        answer.service = self._service_of(task)
        question = None
        if asking := answer.asking:
            options = (Option(label=turn.voice.say(choice.label), value=choice.value) for choice in asking.choices)
            question = Question(slot=asking.slot, text=turn.voice.say(asking.question), options=tuple(options))
        approval = answer.approval and answer.approval.id
        ran = turn.task.but(
            question=question, approval=approval, otherwise=None, suggests=None, unplaced=(), ignored=(), page=0
        )
        self.dialogue = settle(self.dialogue, ran, answer.offer)
        return answer

    def _suggest(self, name: str, answer: Answer) -> None:
        skill = self.skills.get(name)
        if skill and skill.service and self.registry.is_on(self.turn.scope, skill):
            title = self.turn.evidence.given("the bank's services", skill.service.title)
            if answer.offer:  # one question at a time
                answer.parts[-1] = self.turn.helpline()
            answer.parts.append(Message("Would you like me to start “{service}”?", service=title))
            answer.offer, answer.prompts = Task(skill=name, intent=name), [Message("Yes"), Message("No")]

    async def _typed_yes(self) -> Answer | None:
        """It approves nothing: it gets the card again."""
        proposed, turn = self.dialogue.proposed, self.turn
        if not proposed or not proposed.approval:
            return None
        approval = await in_thread(turn.services.proposals.get, turn.scope, proposed.approval)
        if approval.status in OPEN:
            only_the_card = Message("Nothing changes on a typed yes. It takes the Approve button.")
            again = Answer([only_the_card], Disposition.PROPOSED, self._route_of(proposed), approval=approval)
            return replace(again, service=self._service_of(proposed))
        if self.dialogue.last == proposed:
            return Answer(standing(turn, approval), Disposition.CLARIFY, self._route_of(proposed))
        return None

    def _not_understood(self) -> Answer:
        return asking_back(Message("I'm not sure what you need. Could you put it another way?"))

    def _offer_a_person(self, answer: Answer) -> Answer:
        question = Message("I haven't been able to help so far. Shall I pass this to a person?")
        offering = yes_or_no([question], TO_A_PERSON, Route.HUMAN)
        self.dialogue = self.dialogue.but(unclear=0, offer=offering.offer)
        if answer.disposition is Disposition.CLARIFY:
            return offering
        return replace(answer, parts=[*answer.parts, question], prompts=offering.prompts)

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


def _with_the_closest(answer: Answer, unsure: Answer) -> Answer:
    """The closest clauses stay, unless the request was met. A case that was opened is told of first."""
    is_met = answer.disposition in (Disposition.ANSWERED, Disposition.PROPOSED) and not answer.service
    if is_met or any(isinstance(part, Quote) for part in answer.parts):
        return answer
    clauses = unsure.parts[:-1]  # less the way to a person
    parts = [*answer.parts, *clauses] if answer.case else [*clauses, *answer.parts]
    return replace(answer, parts=parts, suggestions=unsure.suggestions)


def _is_lacking(command: Command) -> bool:
    return isinstance(command, Start) and (command.task.otherwise or command.task).skill == OTHER_SERVICE


def _fall_short(answers: list[Answer], turn: Turn) -> bool:
    """One request is met and another isn't, or an answer has to leave the rest to a person."""
    answered = [answer for answer in answers if answer.disposition is Disposition.ANSWERED]
    is_mixed = {answer.disposition in UNMET for answer in answers} == {True, False}
    helpline = turn.helpline().template
    return is_mixed or any(
        isinstance(part, Message) and part.template == helpline for answer in answered for part in answer.parts
    )


def _joined(answers: list[Answer]) -> Answer:
    """A question comes last, so that it is plain what a yes would answer."""
    if len(answers) == 1:
        return answers[0]
    dispositions = [answer.disposition for answer in answers]
    disposition = next((wanted for wanted in _PRECEDENCE if wanted in dispositions), dispositions[0])
    leading = next(answer for answer in reversed(answers) if answer.disposition is disposition)
    in_order = sorted(answers, key=lambda answer: bool(answer.asking or answer.offer))
    parts = [part for answer in in_order for part in answer.parts]
    routes = {answer.route for answer in answers}
    route = Route.MIXED if routes == {Route.ACCOUNT, Route.POLICY} else leading.route
    return replace(
        leading,
        parts=[part for place, part in enumerate(parts) if not _is_said_again(part, parts[place + 1 :])],
        route=Route.DISPUTE if Route.DISPUTE in routes else route,
        verdict=next((answer.verdict for answer in answers if answer.verdict), None),
        case=next((answer.case for answer in answers if answer.case), None),
        suggestions=next((answer.suggestions for answer in answers if answer.suggestions), ()),
        asking=in_order[-1].asking,
        offer=in_order[-1].offer,
    )


def _is_said_again(part: Part, later: Sequence[Part]) -> bool:
    return isinstance(part, Message | Quote) and any(repr(part) == repr(other) for other in later)
