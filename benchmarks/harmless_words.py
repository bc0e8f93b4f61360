"""How often the weights let go a word that matters, and how often one that doesn't, by cross-validation.

python -m benchmarks.harmless_words
"""

from collections import defaultdict
from statistics import mean

from counterfoil.assistant.slots.tokens import lexicon_for
from counterfoil.assistant.understanding import harmless_words
from counterfoil.assistant.understanding.harmless_words import MARKED, marked, trained, vectors_of
from counterfoil.assistant.understanding.intents.model import likeness
from counterfoil.base.settings import Settings
from counterfoil.language.encoders import Encoders

FOLDS = 3
BARS = ("HARMLESS_IN_A_CHANGE", "HARMLESS", "HARMLESS_LENIENTLY")


def main() -> None:
    embedder, lexicon = Encoders(Settings()).embedder(("en",)), lexicon_for(("en",))
    lines = [line for line in MARKED.read_text(encoding="utf-8").splitlines() if not line.startswith("#")]
    heaviest: dict[int, list[float]] = defaultdict(list)
    for fold in range(FOLDS):
        model = trained(embedder, [line for place, line in enumerate(lines) if place % FOLDS != fold])
        for line in lines[fold::FOLDS]:
            words, labels = marked(line)
            weights = likeness(vectors_of(embedder, [words])[0] @ model["examples"].T) @ model["weights"]
            # Names are found among the records, and the lexicon's words are never weighed.
            known = [token.span for token in lexicon.tag(words) if token.roles]
            unknown = [at for at in labels if not words[at].overlaps(known) and not is_a_name(line, words[at].start)]
            for label in {labels[at] for at in unknown}:
                heaviest[label].append(max(weights[at] for at in unknown if labels[at] == label))
    print(f"| Bar | Of {len(heaviest[-1])} with talk, let go | Of {len(heaviest[1])} with words that matter, let go |")
    for name in BARS:
        bar = getattr(harmless_words, name)
        shares = (f"{mean(float(weight < bar) for weight in heaviest[label]):.2f}" for label in (-1, 1))
        print(f"| {name} | {' | '.join(shares)} |")


def is_a_name(line: str, start: int) -> bool:
    return line.count("[", 0, start) > line.count("]", 0, start)


if __name__ == "__main__":
    main()
