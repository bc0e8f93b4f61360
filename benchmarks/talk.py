"""How often a clause beside a request is set aside, where it is talk and where it is not, by cross-validation.

python -m benchmarks.talk
"""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from counterfoil.assistant.understanding import talk
from counterfoil.assistant.understanding.intents import Classifiers, read_wordings
from counterfoil.base.settings import Settings
from counterfoil.language.encoders import Encoders

FOLDS = 4
BARS = ("LIKELY_TO_BEAR", "BESIDE_A_CHANGE", "AFTERWARDS", "BEFOREHAND")


def held_out_chances(folder: Path, kinds: Sequence[str], wanted: str) -> dict[str, list[float]]:
    """For each kind's examples, the chance of `wanted` by a classifier that never saw them."""
    examples = read_wordings(folder, kinds, ["en"])
    chances: dict[str, list[float]] = defaultdict(list)
    with TemporaryDirectory() as cache:
        classifiers = Classifiers(Encoders(Settings()), Path(cache))
        for fold in range(FOLDS):
            rest = {kind: set(lines) - set(lines[fold::FOLDS]) for kind, lines in examples.items()}
            classifier = classifiers.for_examples({kind: list(lines) for kind, lines in rest.items()})
            for kind, lines in examples.items():
                chances[kind] += (dict(classifier.rank(line))[wanted] for line in lines[fold::FOLDS])
    return chances


def main() -> None:
    chances = held_out_chances(talk.REMARKS, talk.KINDS, talk.BEARING)
    print("| Bar | Talk, set aside | What bears on the request, set aside |")
    for name in BARS:
        shares = (mean(chance < getattr(talk, name) for chance in chances[kind]) for kind in ("talk", talk.BEARING))
        print(f"| {name} | {' | '.join(f'{share:.2f}' for share in shares)} |")


if __name__ == "__main__":
    main()
