"""How often the classifier of moods stops a card, for a request and for what is none, by cross-validation.

python -m benchmarks.mood
"""

from statistics import mean

from benchmarks.talk import held_out_chances
from counterfoil.assistant.understanding import mood


def main() -> None:
    chances = held_out_chances(mood.MOODS, mood.KINDS_OF_MOOD, mood.NO_REQUEST)
    for kind, own in chances.items():
        print(f"{kind}: {mean(chance >= mood.LIKELY_NO_REQUEST for chance in own):.2f} of {len(own)} stopped")


if __name__ == "__main__":
    main()
