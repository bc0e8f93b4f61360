"""Services whose examples ask for the same thing, so that a customer's words could start either."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from counterfoil.language.encoders import Embedder, Vectors
from counterfoil.services.service import Service

_THE_SAME, _ALIKE = 0.9, 0.7  # cosines
_SEVERAL = 3


@dataclass(frozen=True, slots=True)
class Overlap:
    services: tuple[Service, Service]
    examples: tuple[str, str]
    """The most alike."""

    def warning(self, name_of: Callable[[Service], str]) -> str:
        one, other = map(name_of, self.services)
        return (
            f'The examples of {one} and {other} overlap, as "{self.examples[0]}" and '
            f'"{self.examples[1]}" do. Give each examples that say how it differs, or make them one service.'
        )


def overlaps_among(services: Sequence[Service], embedder: Embedder) -> Iterator[Overlap]:
    vectors = {each.name: embedder.embed([example.lower() for example in each.examples]) for each in services}
    for one, other in combinations(services, 2):
        ones, others = vectors[one.name], vectors[other.name]
        cosines = ones @ others.T
        if cosines.max() >= _THE_SAME or _strays(ones, others) + _strays(others, ones) >= _SEVERAL:
            row, column = np.unravel_index(cosines.argmax(), cosines.shape)
            yield Overlap((one, other), (one.examples[row], other.examples[column]))


def _strays(own: Vectors, others: Vectors) -> int:
    """How many examples are more like one of the other service's than like any of their own."""
    at_home, away = (own @ own.T - 2 * np.eye(len(own))).max(axis=1), (own @ others.T).max(axis=1)
    return int(((away > at_home) & (away >= _ALIKE)).sum())
