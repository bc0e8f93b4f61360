"""The skills that one kind of caller can ask for at one bank, with the classifier and the words of their examples."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import chain
from pathlib import Path
from weakref import WeakValueDictionary

from counterfoil.assistant.skills.skill import Audience, Skill
from counterfoil.assistant.slots.tagging import Vocabulary
from counterfoil.assistant.slots.tokens import Lexicon, keys_of, lexicon_for
from counterfoil.assistant.understanding.harmless_words import WordWeights
from counterfoil.assistant.understanding.intents import Classifier, Classifiers, Guess, read_sections, read_wordings
from counterfoil.assistant.understanding.mood import KINDS_OF_MOOD, MOODS, NO_REQUEST
from counterfoil.assistant.understanding.reader import SURE
from counterfoil.assistant.understanding.service_matching import ServiceMatcher, Topic
from counterfoil.assistant.understanding.talk import TalkFinder
from counterfoil.base.patterns import regex
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Scope
from counterfoil.language.encoders import Encoders

DIALOGUE_INTENTS = ("cancel", "yes", "no", "swap", "fragment")
REVERT = "revert"
"""A kind of fragment: "go back to the first"."""
OTHER_SERVICE = "other_service"
REFUSALS = (OTHER_SERVICE, "open_account", "pay_someone", "investment_advice")
"""Each paragraph of their wordings is one thing that a bank may offer as a service."""
WORDINGS = Path(__file__).with_name("wordings")

_KEPT_FOR_A_BANK = 8  # every edit of a service makes another
# A word in brackets, or with a capital in mid-sentence, stands for any name.
_A_NAME = regex(r"\[[^\]]*\]|(?<=[^\w\n'’])[A-ZÀ-Þ][a-zß-ÿ]*(?![\w'’])")


@dataclass(frozen=True, slots=True)
class Guesses:
    """One message's probabilities."""

    of_intent: dict[str, float]
    of_skill: dict[str, float]
    """Pooled over each skill's intents. The dialogue's own intents stand for themselves, here and below."""
    of_family: dict[str, float]
    services: Callable[[], Sequence[Guess]] = tuple
    """What it is about, of the bank's services and the refusals of those that it lacks. Few turns need to know."""
    no_request: Callable[[], float] = float
    """The chance that it only speaks of a change, and asks for none. Only a change needs to know."""

    @property
    def best(self) -> str:
        return max(self.of_family, key=self.of_family.__getitem__)

    @property
    def best_intent(self) -> str:
        return max(self.of_intent, key=self.of_intent.__getitem__)

    @property
    def confidence(self) -> float:
        return self.of_family[self.best]

    def __getitem__(self, family: str) -> float:
        return self.of_family.get(family, 0.0)

    def is_surely_named(self, skill: Skill) -> bool:
        """It is surely meant, and its reply says which fact it gives."""
        return skill.names_its_answer and self[skill.family] >= SURE

    def of_service(self, name: str) -> float:
        return dict(self.services()).get(name, 0.0)

    def but_for(self, service: str) -> "Guesses":
        """With one of the bank's services at its own probability, and the rest sharing what that leaves."""
        chance = self.of_service(service)
        levels = (self.of_intent, self.of_skill, self.of_family)
        scaled = ({name: each * (1 - chance) for name, each in level.items()} for level in levels)
        of_intent, of_skill, of_family = (level | {service: chance} for level in scaled)
        return replace(self, of_intent=of_intent, of_skill=of_skill, of_family=of_family)


class Catalogue:
    def __init__(
        self,
        skills: Sequence[Skill],
        examples: Mapping[str, Sequence[str]],
        classifier: Classifier,
        services: ServiceMatcher | None,
        lexicon: Lexicon,
        is_common: Callable[[str], bool],
        word_weights: WordWeights | None,
        talk: TalkFinder,
        moods: Classifier | None,
    ) -> None:
        self._moods = moods
        self.talk = talk
        self.word_weights = word_weights
        self.english: Catalogue | None = None
        """At a bank with other languages too: the one for plain English, which the English encoder reads better."""
        self.skills = {skill.name: skill for skill in skills}
        self._skill_of = {intent: skill for skill in skills for intent in skill.intents}
        self._classifier = classifier
        self.services = services
        self.words: defaultdict[str, set[str]] = defaultdict(set)
        """Of each family's examples, less the names in them. They are the family's own, so they need no slot."""
        for intent, lines in examples.items():
            family = self._skill_of[intent].family if intent in self._skill_of else intent
            distinct = set(_A_NAME.sub(" ", "\n".join(lines)).split())
            self.words[family].update(keys_of(" ".join(distinct)))
        about_banking = (words for family, words in self.words.items() if family not in ("off_topic", "policy"))
        known, rare = sorted(set[str]().union(*about_banking)), self.words["policy"]
        self.vocabulary = Vocabulary(lexicon, known, lambda word: word in rare or is_common(word))

    def guess(self, text: str) -> Guesses:
        vector = self._classifier.vector_of(text)
        of_intent = dict(self._classifier.rank(text, vector))
        services = cache(lambda: self.services.match(text, vector) if self.services else [])
        if max(of_intent, key=of_intent.__getitem__) in REFUSALS:
            of_intent = _with_refusals_scaled(of_intent, sum(chance for _, chance in services()) ** 2)
        of_skill: defaultdict[str, float] = defaultdict(float)
        of_family: defaultdict[str, float] = defaultdict(float)
        for intent, probability in of_intent.items():
            skill = self._skill_of.get(intent)
            of_skill[skill.name if skill else intent] += probability
            of_family[skill.family if skill else "fragment" if intent == REVERT else intent] += probability
        no_request = cache(lambda: dict(self._moods.rank(text, vector))[NO_REQUEST] if self._moods else 0.0)
        return Guesses(of_intent, dict(of_skill), dict(of_family), services, no_request)

    def ranked(self, guesses: Guesses) -> list[Skill]:
        """The likeliest family first, and in it the likeliest skill. Those with no examples are left out."""
        skills = [skill for skill in self.skills.values() if skill.name in guesses.of_skill]
        return sorted(skills, key=lambda skill: (-guesses[skill.family], -guesses.of_skill[skill.name]))


def _with_refusals_scaled(of_intent: dict[str, float], factor: float) -> dict[str, float]:
    """Their many examples draw doubtful messages, so the classifier of services, which gives them few, must agree."""
    scaled = {intent: chance * (factor if intent in REFUSALS else 1) for intent, chance in of_intent.items()}
    total = sum(scaled.values())
    return {intent: chance / total for intent, chance in scaled.items()}


class Catalogues:
    """Banks with the same languages, wordings and skills share one."""

    def __init__(self, encoders: Encoders, classifiers: Classifiers) -> None:
        self._encoders = encoders
        self._classifiers = classifiers
        self._built: WeakValueDictionary[object, Catalogue] = WeakValueDictionary()
        self._latest: dict[str, list[Catalogue]] = {}
        self._building = threading.Lock()

    def for_scope(self, scope: Scope, skills: Iterable[Skill]) -> Catalogue:
        """Slow the first time, when it may train a classifier."""
        settings, (offered, key) = scope.bank.settings, _offered(scope, skills)
        if (catalogue := self._built.get(key)) is None:
            with self._building:
                catalogue = self._built.get(key) or self._build(offered, settings.languages, settings.wordings)
                self._built[key] = catalogue
        return self._kept(scope, catalogue)

    def at_hand(self, scope: Scope, skills: Iterable[Skill]) -> Catalogue | None:
        catalogue = self._built.get(_offered(scope, skills)[1])
        return catalogue and self._kept(scope, catalogue)

    def _kept(self, scope: Scope, catalogue: Catalogue) -> Catalogue:
        others = [each for each in self._latest.get(scope.bank.id, ()) if each is not catalogue]
        self._latest[scope.bank.id] = [catalogue, *others][:_KEPT_FOR_A_BANK]
        return catalogue

    def _build(
        self, skills: Sequence[Skill], languages: tuple[str, ...], own: Mapping[str, Sequence[str]]
    ) -> Catalogue:
        examples = examples_of(skills, languages, own)
        services = {skill.name: [skill.service.title, *examples[skill.name]] for skill in skills if skill.service}
        built_in = {intent: lines for intent, lines in examples.items() if intent not in services}
        classifier, embedder = self._classifiers.for_examples(built_in, languages), self._encoders.embedder(languages)
        # Questions for the documents are about everything, services too, so they are told apart by their grammar.
        rivals = {intent: lines for intent, lines in built_in.items() if intent not in (*REFUSALS, "policy")}
        topics = list(_topics_of(skills, own))
        matcher = ServiceMatcher(self._classifiers, languages, services, topics, rivals) if topics else None
        # Their thresholds were measured on English, with the English encoder.
        weights = self._word_weights if all(tag.startswith("en") for tag in languages) else None
        moods = self._classifiers.for_examples(read_wordings(MOODS, KINDS_OF_MOOD, languages)) if weights else None
        lexicon, talk = lexicon_for(languages), TalkFinder(self._classifiers, languages)
        catalogue = Catalogue(skills, examples, classifier, matcher, lexicon, embedder.knows, weights, talk, moods)
        if not weights and any(tag.startswith("en") for tag in languages):
            catalogue.english = self._build(skills, ("en",), own)
        return catalogue

    @cached_property
    def _word_weights(self) -> WordWeights:
        return WordWeights(self._encoders.embedder(("en",)), self._classifiers.cache)


def _offered(scope: Scope, skills: Iterable[Skill]) -> tuple[list[Skill], object]:
    """The skills for this kind of caller, and the key of their catalogue."""
    settings = scope.bank.settings
    audience: Audience = "staff" if scope.can(Permission.READ_STAFF_DOCUMENTS) else "customers"
    # A skill that is switched off keeps its examples. Without them, its messages would land on a neighbour.
    offered = [skill for skill in skills if skill.audience in (audience, "everyone")]
    shapes = tuple((s.name, s.permission, s.declared_arguments, s.service, repr(s.examples)) for s in offered)
    return offered, (settings.languages, tuple(sorted(settings.wordings.items())), shapes)


def _topics_of(skills: Iterable[Skill], own: Mapping[str, Sequence[str]]) -> Iterator[Topic]:
    for skill in skills:
        if skill.name in REFUSALS and skill.wordings:
            for name, lines in read_sections(skill.wordings, skill.name).items():
                yield Topic(f"{skill.name}: {name}", skill.name, lines)
            if own.get(skill.name):
                yield Topic(skill.name, skill.name, own[skill.name], is_lent=False)


def examples_of(
    skills: Iterable[Skill], languages: Sequence[str], own: Mapping[str, Sequence[str]]
) -> dict[str, list[str]]:
    """By intent. `own` are the bank's."""
    examples = read_wordings(WORDINGS, (*DIALOGUE_INTENTS, REVERT), languages)
    for skill in skills:
        examples |= read_wordings(skill.wordings, skill.intents, languages) if skill.wordings else {}
        if skill.examples or skill.name in own:
            examples[skill.name] = [*examples.get(skill.name, ()), *chain(*skill.examples.values())]
    return {intent: [*lines, *own.get(intent, ())] for intent, lines in examples.items()}
