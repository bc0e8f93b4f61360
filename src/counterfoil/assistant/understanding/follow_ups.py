"""Whether a message goes on with an earlier request: answers its question, corrects it, or asks the same of another."""

from dataclasses import dataclass, replace

from counterfoil.assistant.dialogue import Amend, Command, Dialogue, Filling, Start, Task
from counterfoil.assistant.skills.skill import Skill, Tier
from counterfoil.assistant.slots.queries import SEARCH, nouns_in
from counterfoil.assistant.slots.tagging import VALUES
from counterfoil.assistant.slots.tokens import PAUSE, QUOTE, STOP, Token
from counterfoil.assistant.slots.utterance import Utterance
from counterfoil.assistant.understanding.catalogue import DIALOGUE_INTENTS, REFUSALS, REVERT, Catalogue, Guesses
from counterfoil.assistant.understanding.choosing import OFF_TOPIC, POLICY
from counterfoil.assistant.understanding.clauses import ASKING, VERBS, opening, sentences
from counterfoil.assistant.understanding.placing import Placed, kind_of_amount, place, without_the_harmless
from counterfoil.assistant.understanding.reader import SURE
from counterfoil.language.timing_phrases import AUTOPAY

_UNLIKELY = 0.1
_A_FRAGMENT = 0.3
_OF_A_THING = ("it", "that", "they", "them", "those", "one")
_DEFINITE = ("the", "this")
_RECORDS = ("transactions", "is.spending", "is.payment", "is.purchase")
_OF_SPENDING = ("group.merchant", "group.category")
_SHORT = 5  # words


async def follow_up(catalogue: Catalogue, dialogue: Dialogue, utterance: Utterance, guesses: Guesses) -> Command | None:
    """Where several tasks could be meant, one whose slots the message plainly fills comes first."""
    loose = None
    for task in dialogue.amendable:
        if (skill := catalogue.skills.get(task.skill)) is None or skill.service:
            continue
        if skill.reverses and guesses.best == "swap":
            one, other = skill.reverses
            also = (await place(catalogue, skill, replace(utterance, earlier=task.slots))).filling
            return Amend(task, also.but(slots=also.slots | {one: task.slots.get(other), other: task.slots.get(one)}))
        was_corrected = task.approval and task.corrections and task.earlier
        if guesses.best_intent == REVERT and was_corrected and not utterance.having(*VALUES):
            which = (utterance.text.strip(),) * (task.corrections > 1)  # the first may be meant, or the one before
            return Amend(task, Filling(slots=dict.fromkeys(task.slots) | task.earlier), which)
        about_it = replace(utterance, awaiting=task.question.slot if task.question else None, earlier=task.slots)
        placed = await place(catalogue, skill, about_it)
        if _FollowUp(dialogue, task, skill, about_it, placed, guesses).holds():
            if placed.spans:
                return _command(task, about_it, await without_the_harmless(catalogue, placed, about_it))
            loose = loose or _command(task, about_it, placed)
    return loose


async def change_to_the_card(catalogue: Catalogue, dialogue: Dialogue, utterance: Utterance) -> Amend | None:
    """ "Yes, do it now" sounds like a plain yes, but not to a card for Friday."""
    task = dialogue.proposed
    skill = catalogue.skills.get(task.skill) if task and task == dialogue.last else None
    if task is None or skill is None or skill.service:
        return None
    placed = await place(catalogue, skill, replace(utterance, earlier=task.slots))
    differs = any(task.slots.get(name, value) != value for name, value in placed.filling.slots.items())
    is_a_wish = placed.mood == "request" and not placed.unplaced
    return Amend(task, placed.filling) if differs and placed.spans and is_a_wish else None


def _command(task: Task, utterance: Utterance, placed: Placed) -> Command:
    """ "And 9730 too" asks for a second change. Only a correction takes the first back."""
    words = [token for token in utterance.tokens if token.text[0].isalpha()]
    keeps_it = any(utterance.after(token).has("pronoun") for token in utterance.having("keep") if token is words[0])
    adds = utterance.having("also") or (words and words[0].has("and")) or (keeps_it and utterance.having("and"))
    if task.approval and adds and not _corrects(utterance, placed):
        return Start(task.filled(placed.filling).but(earlier={}, unplaced=placed.unplaced, mood=placed.mood))
    is_misread = _changes_nothing(task, utterance, placed)
    return Amend(task, placed.filling, placed.unplaced or (utterance.text.strip(),) * is_misread, placed.mood)


def _changes_nothing(task: Task, utterance: Utterance, placed: Placed) -> bool:
    """Where a change was meant. A card's values may only be said again, and a list only be asked for again."""
    is_meant = _corrects(utterance, placed) if task.approval else not utterance.having("list", "rest")
    is_the_same = all(task.slots.get(name) == value for name, value in placed.filling.slots.items())
    is_the_same = is_the_same and not placed.filling.doubts and kind_of_amount(placed.filling) == "exact"
    return is_meant and is_the_same and not (task.question or utterance.saying("again"))


def _corrects(utterance: Utterance, placed: Placed) -> bool:
    return bool(utterance.having("correction")) or kind_of_amount(placed.filling) in ("add", "times")


@dataclass(frozen=True, slots=True)
class _FollowUp:
    dialogue: Dialogue
    task: Task
    skill: Skill
    utterance: Utterance
    placed: Placed
    guesses: Guesses

    def holds(self) -> bool:
        guesses, skill = self.guesses, self.skill
        if guesses.best == "cancel" and guesses.confidence >= SURE and not self.placed.spans:
            return False
        if self._is_a_whole_request():
            return False
        if self._only_changes_the_card():
            return True
        if self._opens_another_kind_of_request():
            return False
        if SEARCH in self.task.slots and not self.task.question:
            return self.task == self.dialogue.last and self._edits_the_query()
        if self.placed.spans and not self.utterance.outside(self.placed.spans) and guesses.best != skill.family:
            return True
        corrects = self._opens_as_a_follow_up() or self.utterance.saying("make it", "make that", "rather", "instead")
        if self.task.approval and corrects and self.utterance.having("own_account", "amount", "date", "later"):
            return bool(self.placed.spans or self.utterance.having("correction"))
        if self.task == self.dialogue.talk and guesses.best_intent in skill.continued_by:
            return True
        return self._restates() if guesses.best == skill.family else self._is_a_fragment_of_it()

    def _only_changes_the_card(self) -> bool:
        """The card's slots take every word, which is better evidence than the classifier's, as in a first message."""
        placed, guesses = self.placed, self.guesses
        is_placed = placed.spans and not placed.unplaced and placed.mood == "request"
        if not (is_placed and self.task.approval and self.task == self.dialogue.last):
            return False
        takes_any_words = guesses.best in (POLICY, OFF_TOPIC, *REFUSALS)
        if self.utterance.having("pronoun") and takes_any_words:
            return True
        is_vague = guesses.confidence < SURE or guesses.best == OFF_TOPIC
        return is_vague and guesses.best != self.skill.family and not self._opens_another_kind_of_request()

    def _opens_another_kind_of_request(self) -> bool:
        firsts, guesses = [opening(each) for each in sentences(self.utterance)], self.guesses
        if guesses.best == self.skill.family or guesses.best_intent in self.skill.continued_by:
            return False
        is_of_another = sum(guesses[family] for family in (self.skill.family, *DIALOGUE_INTENTS, OFF_TOPIC)) < _UNLIKELY
        is_an_enquiry = any(
            first.has(*ASKING[1:]) and not first.has("follow_up", "correction", "less", "more") and first.text != "do"
            for first in firsts[: None if is_of_another else 1]
        )
        first = opening(self.utterance.tokens)
        leans_back = bool(self.utterance.having("pronoun")) and guesses.best == POLICY
        is_a_sentence = first.has(*ASKING, *VERBS) and not first.has("follow_up")
        is_of_the_other_sort = is_an_enquiry if self.skill.tier is Tier.WRITE else self._orders_a_transfer(first)
        return is_of_the_other_sort or (is_a_sentence and is_of_another and not leans_back)

    def _orders_a_transfer(self, first: Token) -> bool:
        """After a balance, "pay all of that from savings" asks for no other balance."""
        return first.has("move") and self.skill.name == "balances" and bool(self.utterance.having("from", "to"))

    def _is_a_whole_request(self) -> bool:
        """It says what to do, and nothing in it points back at the card. What it leaves out is asked for afresh."""
        utterance, filling = self.utterance, self.placed.filling
        is_of_its_kind = self.guesses.best in (self.skill.family, "fragment")
        is_an_autopay = AUTOPAY.search(utterance.text.lower()) and "target" in filling.names
        if not (self.task.approval and is_of_its_kind) or (_corrects(utterance, self.placed) and not is_an_autopay):
            return False
        verbs = utterance.having(*VERBS)
        is_of_that_one = any(utterance.before(verb).text in _DEFINITE for verb in verbs)
        if is_of_that_one or utterance.having("pronoun") or self.placed.mood != "request":
            return False
        # "Take from savings" only says where this one's money is to come from.
        return bool((verbs or is_an_autopay) and (filling.names != {"source"} or utterance.having("request")))

    def _opens_as_a_follow_up(self) -> bool:
        words = [token for token in self.utterance.tokens if not token.has(PAUSE, STOP, QUOTE)]
        leading = [token for token in words[:3] if token.start <= opening(words).start or not opening(words).text]
        return any(token.has("follow_up", "correction", "narrowing") for token in leading)

    def _edits_the_query(self) -> bool:
        utterance, placed, guesses = self.utterance, self.placed, self.guesses
        first = opening(utterance.tokens)
        points_back = any(map(self._points_back, utterance.having("pronoun", "same_period")))
        is_a_sentence = first.has(*ASKING) and not first.has("follow_up", "compare")
        is_marked = points_back or self._opens_as_a_follow_up() or first.has("removing")
        if not is_marked and self._stands_alone(is_a_sentence):
            return False
        is_unsure = guesses.confidence < SURE
        if not placed.unplaced:
            is_an_answer = guesses.best in ("yes", "no", "parting") and not (placed.spans and is_unsure)
            return bool(placed.spans or (points_back and is_a_sentence)) and not is_an_answer
        is_marked = is_marked or bool(utterance.having("except")) or guesses.best == "fragment"
        is_of_no_other = is_unsure or guesses.best in (self.skill.family, "fragment", OFF_TOPIC)
        is_of_another_subject = any(utterance.typed(s) in " ".join(placed.unplaced) for s in utterance.spans("noun"))
        return is_marked and is_of_no_other and not is_of_another_subject

    def _points_back(self, pronoun: Token) -> bool:
        """Not in "is there", "it wasn't" or "that have"."""
        if pronoun.text == "there" and self.utterance.before(pronoun).text in ("is", "are"):
            return False
        is_a_subject = self.utterance.after(pronoun).has("not", "past", "having")
        return not (is_a_subject and pronoun.text in ("there", "it", "that"))

    def _stands_alone(self, is_a_sentence: bool) -> bool:
        """It says both what it wants to know and of which records."""
        utterance = self.utterance
        is_a_ranking = all(map(utterance.having, ("order", "date"))) and utterance.having(*_OF_SPENDING)
        has_a_subject = is_a_ranking or nouns_in(utterance) or utterance.having(*_RECORDS)
        if not (is_a_sentence or has_a_subject):
            return False
        names_a_sort = any(token.is_strange or token.has("is", "own_account") for token in utterance.tokens)
        is_dated = utterance.having("date") and (has_a_subject or names_a_sort or utterance.having("rows"))
        if is_dated or utterance.having("digits", "person", "record"):
            return True
        return bool(has_a_subject or utterance.having("is", "own_account")) and not utterance.having(
            "narrowing", "rest", "also"
        )

    def _restates(self) -> bool:
        """The same skill again: is it the same request with a change, or a new one?"""
        task, utterance, spans, names = self.task, self.utterance, self.placed.spans, self.placed.filling.names
        is_latest, corrects = task == self.dialogue.last, _corrects(utterance, self.placed)
        if task.question or (is_latest and self.skill.family == POLICY and utterance.saying(*_OF_A_THING)):
            return True
        is_bare, has_a_verb = not utterance.outside(spans), bool(utterance.having(*VERBS))
        if not task.approval:
            return is_latest and (self._opens_as_a_follow_up() or (bool(spans) and (corrects or is_bare)))
        named = {slot.name for slot in self.skill.slots if slot.parse} & set(task.slots)
        is_partial = not named <= names or (is_bare and not has_a_verb)
        # "Move 20 to savings" and then "pay 50 off my card" are two requests, though neither names its source.
        is_another = has_a_verb and {"amount", "target"} <= names
        return bool(spans) and (corrects or (is_partial and not is_another))

    def _is_a_fragment_of_it(self) -> bool:
        guesses, task, spans = self.guesses, self.task, self.placed.spans
        is_latest, names = task == self.dialogue.last, self.placed.filling.names
        if not names:
            is_unread = self.utterance.books.is_down and self.skill.family != POLICY
            return is_unread and is_latest and guesses.best == "fragment"
        if not spans and not is_latest:
            return False
        is_a_change_to_it = guesses["fragment"] >= _A_FRAGMENT or (
            task.approval and _corrects(self.utterance, self.placed)
        )
        if guesses.best == "fragment" or (spans and is_a_change_to_it):
            return True
        is_vague = guesses.confidence < SURE or guesses.best == OFF_TOPIC
        is_terse = len(self.utterance.text.split()) <= _SHORT and guesses.best not in DIALOGUE_INTENTS
        answers = task.question is not None and task.question.slot in names
        return is_vague and ((is_terse and (answers or self._opens_as_a_follow_up())) or (answers and bool(spans)))
