from dataclasses import dataclass

from counterfoil.knowledge.clauses import Passage


@dataclass(frozen=True, slots=True)
class Finding:
    """What the documents say to one question. With no `passages` and no `products_to_choose`, they are silent."""

    passages: tuple[Passage, ...] = ()
    """The answer, in reading order. Each quote is verbatim from its clause."""
    suggestions: tuple[Passage, ...] = ()
    """Up to three closest clauses, where there is no answer."""
    candidates: tuple[Passage, ...] = ()
    """The best clauses, whole and best first, whether or not they answer: evidence for a language model."""
    upcoming: tuple[Passage, ...] = ()
    """What published future versions will say in place of `passages`. Each one's `effective` says from when."""
    conflicting: tuple[Passage, ...] = ()
    """Clauses of other documents in force that contradict the first of `passages`."""
    products_to_choose: tuple[str, ...] = ()
    """Set in place of `passages` where the answer differs by product, and neither question nor customer names one."""
    confidence: float = 0.0
    """The estimated chance, from 0 to 1, that the best clause answers the question."""
    unanswered_parts: tuple[str, ...] = ()
    """The parts of a question with several that `passages` leave open."""
