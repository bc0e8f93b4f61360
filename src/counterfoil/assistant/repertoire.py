"""The skills that one kind of caller can ask for at one bank, and the classifier that tells them apart."""

import threading
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from counterfoil.assistant.intents import Classifier, Classifiers, read_wordings
from counterfoil.assistant.skill import WORDINGS, Audience, Skill
from counterfoil.assistant.skills.staff.from_tool import skill_for
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Scope
from counterfoil.tools.tool import Tool

DIALOGUE_INTENTS = ("cancel", "yes", "no", "swap", "fragment")


@dataclass(frozen=True, slots=True)
class Guesses:
    """One message's probabilities."""

    of_intent: dict[str, float]
    of_skill: dict[str, float]
    """Pooled over each skill's intents. The dialogue's own intents stand for themselves."""

    @property
    def best(self) -> str:
        return max(self.of_skill, key=self.of_skill.__getitem__)

    @property
    def best_intent(self) -> str:
        return max(self.of_intent, key=self.of_intent.__getitem__)

    @property
    def confidence(self) -> float:
        return self.of_skill[self.best]

    def __getitem__(self, name: str) -> float:
        return self.of_skill.get(name, 0.0)


class Repertoire:
    def __init__(self, skills: Sequence[Skill], classifier: Classifier) -> None:
        self.skills = {skill.name: skill for skill in skills}
        self._skill_of = {intent: skill.name for skill in skills for intent in skill.intents}
        self._classifier = classifier

    def guess(self, text: str) -> Guesses:
        of_intent = {guess.intent: guess.probability for guess in self._classifier.rank(text)}
        of_skill: defaultdict[str, float] = defaultdict(float)
        for intent, probability in of_intent.items():
            of_skill[self._skill_of.get(intent, intent)] += probability
        return Guesses(of_intent, dict(of_skill))


class Repertoires:
    """Banks with the same languages and wordings share one."""

    def __init__(self, skills: Sequence[Skill], classifiers: Classifiers) -> None:
        self.skills = skills
        self._classifiers = classifiers
        self._built: dict[object, Repertoire] = {}
        self._building = threading.Lock()

    def for_scope(self, scope: Scope, tools: Iterable[Tool] = ()) -> Repertoire:
        """Slow the first time, when it may train a classifier. Each of the bank's `tools` with wordings is a skill."""
        settings = scope.bank.settings
        audience: Audience = "staff" if scope.can(Permission.READ_STAFF_DOCUMENTS) else "customers"
        taught = [tool for tool in tools if tool.wordings]
        own = tuple((t.name, t.tier, t.permission, t.group, t.arguments, repr(t.wordings)) for t in taught)
        key = (audience, settings.languages, tuple(sorted(settings.wordings.items())), own)
        if key not in self._built:
            with self._building:
                self._built[key] = self._built.get(key) or self._build(scope, audience, taught)
        return self._built[key]

    def _build(self, scope: Scope, audience: Audience, taught: Sequence[Tool]) -> Repertoire:
        # A skill that is switched off keeps its examples. Without them, its messages would land on a neighbour.
        settings = scope.bank.settings
        skills = [skill for skill in self.skills if skill.audience in (audience, "everyone")]
        examples = read_wordings(WORDINGS, DIALOGUE_INTENTS, settings.languages)
        for skill in skills:
            examples |= read_wordings(skill.wordings, skill.intents, settings.languages)
        for tool in taught:
            if (skill := skill_for(tool)).audience in (audience, "everyone"):
                skills.append(skill)
                lines = (line for language in tool.wordings.values() for line in language)
                examples[skill.name] = [*examples.get(skill.name, ()), *lines]
        examples = {intent: [*lines, *settings.wordings.get(intent, ())] for intent, lines in examples.items()}
        return Repertoire(skills, self._classifiers.for_examples(examples, settings.languages))
