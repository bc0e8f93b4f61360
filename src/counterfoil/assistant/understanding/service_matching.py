"""Which service a message is about: one of the bank's own, or one that it lacks.

The main classifier has hundreds of examples for some intents, and they drown a service's five. So services have a
classifier of their own, in which every class is small. The main one never hears of them, and loses nothing to them.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle, islice, starmap

from counterfoil.assistant.slots.tokens import keys_of
from counterfoil.assistant.understanding.intents import Classifier, Classifiers, Guess
from counterfoil.knowledge.search.words import english
from counterfoil.language.encoders import Vectors
from counterfoil.language.stems import stem

Examples = Mapping[str, Sequence[str]]

_FRAMES = (
    "I'd like some help please: {}",
    "hi, I'm calling because {}",
    "{}, can you help me with that",
    "I was wondering, {}",
    "I need to {}",
    "how do I {}",
    "could you {} for me today",
    "I want to {} with your bank",
    "I am trying to {} on my account",
    "is it possible to {}",
    "yes, I would like to {}",
)
_OF_A_SERVICE, _OF_A_TOPIC, _OF_AN_INTENT, _OFF_TOPIC = 36, 12, 24, 100  # examples in a class
_LEADERS, _NONE_OF_THEM = 3, 0.03
_SAME_TOPIC = 0.3
_MOST_OF_THEM, _FEW_OF_THEM = 0.65, 0.15


@dataclass(frozen=True, slots=True)
class Topic:
    """Something that people ask banks for, and that no built-in skill does."""

    name: str
    refusal: str
    """The skill that says so."""
    examples: Sequence[str]
    is_lent: bool = True
    """False for the bank's own examples of what it doesn't do, which no service may take."""


class ServiceMatcher:
    def __init__(
        self,
        classifiers: Classifiers,
        languages: Sequence[str],
        services: Examples,
        topics: Sequence[Topic],
        intents: Examples,
    ) -> None:
        """`intents` are the other skills', which a service must be told from."""
        self._classifiers, self._languages = classifiers, languages
        self._others = {
            intent: _some_of(lines, _OFF_TOPIC if intent == "off_topic" else _OF_AN_INTENT)
            for intent, lines in intents.items()
        }
        self._topics = {topic.name: topic for topic in topics}
        self._without_services = self._trained({}, self._topics.values())
        self._skill_of = {name: name for name in services} | {topic.name: topic.refusal for topic in topics}
        self._classifier = self._with(services) if services else self._without_services

    def match(self, text: str, vector: Vectors | None = None) -> list[Guess]:
        """The services and the refusals, by their skills' names, the likeliest first.

        In words that no example has, a message spreads most of its chance thinly over a hundred classes. That says
        nothing against the one that leads, so a chance is a share among the leaders.
        """
        chances: defaultdict[str, float] = defaultdict(float)
        leaders = self._classifier.rank(text, vector)[:_LEADERS]
        total = min(sum(chance for _, chance in leaders) + _NONE_OF_THEM, 1)
        for name, chance in leaders:
            if name in self._skill_of:
                chances[self._skill_of[name]] += chance / total
        return sorted(starmap(Guess, chances.items()), key=lambda guess: -guess.probability)

    def _with(self, services: Examples) -> Classifier:
        """A service that is one of the topics takes its place, and its examples too unless another shares it."""
        covered = {name: list(self._topics_of(examples)) for name, examples in services.items()}
        claims = Counter(topic.name for topics in covered.values() for topic in topics)
        lent = {
            name: [line for topic in topics if claims[topic.name] == 1 for line in topic.examples]
            for name, topics in covered.items()
        }
        own = {name: _at_least([*examples, *lent[name]], _OF_A_SERVICE) for name, examples in services.items()}
        return self._trained(own, (topic for topic in self._topics.values() if topic.name not in claims))

    def _trained(self, services: Examples, topics: Iterable[Topic]) -> Classifier:
        lacking = {topic.name: _at_least(topic.examples, _OF_A_TOPIC) for topic in topics}
        return self._classifiers.for_examples({**self._others, **lacking, **services}, self._languages)

    def _topics_of(self, examples: Sequence[str]) -> Iterator[Topic]:
        shares: dict[str, float] = {name: 0 for name, topic in self._topics.items() if topic.is_lent}
        for example in examples:
            name, chance = self._without_services.rank(example)[0]
            if name in shares:
                shares[name] += chance / len(examples)
        for name, share in shares.items():
            if share >= _SAME_TOPIC and not _is_narrower(examples, self._topics[name]):
                yield self._topics[name]


def _is_narrower(examples: Sequence[str], topic: Topic) -> bool:
    """A service for car loans is not for every loan: most of its examples have a word that the topic seldom has."""
    own, general = _shares_of_words(examples), _shares_of_words(topic.examples) | _shares_of_words([topic.name])
    return any(share >= _MOST_OF_THEM and general.get(word, 0) <= _FEW_OF_THEM for word, share in own.items())


def _shares_of_words(lines: Sequence[str]) -> dict[str, float]:
    words = ({stem(word) for word in keys_of(line) if word not in english().filler} for line in lines)
    return {word: count / len(lines) for word, count in Counter(word for each in words for word in each).items()}


def _at_least(examples: Sequence[str], count: int) -> list[str]:
    framed = (frame.format(example) for frame, example in zip(cycle(_FRAMES), cycle(examples)))
    return [*examples, *islice(framed, max(0, count - len(examples)))]


def _some_of(examples: Sequence[str], count: int) -> list[str]:
    return [examples[place * len(examples) // count] for place in range(count)]
