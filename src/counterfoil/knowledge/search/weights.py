"""The small linear models that turn signals into decisions."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files

Signals = dict[str, float]


@dataclass(frozen=True, slots=True)
class Weights:
    shortlist: dict[str, float]
    """Which clauses are worth the reranker's time."""
    order: dict[str, float]
    """Which of those is best."""
    confidence: dict[str, float]
    """Whether the best one answers the question, in log-odds."""
    order_by_meaning: dict[str, float]
    confidence_by_meaning: dict[str, float]
    """The last two again, for questions that are not in English."""

    @classmethod
    def fitted(cls) -> "Weights":
        return cls(**json.loads((files(__package__) / "weights.json").read_text()))


def weigh(weights: Mapping[str, float], signals: Signals) -> float:
    return weights.get("bias", 0) + sum(weight * signals.get(name, 0) for name, weight in weights.items())
