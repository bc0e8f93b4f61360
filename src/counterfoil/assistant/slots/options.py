from collections.abc import Sequence

from counterfoil.assistant.dialogue import Option
from counterfoil.assistant.slots.slot import Utterance, words_of

_ORDINALS = {"first": 0, "second": 1, "third": 2, "fourth": 3, "fifth": 4, "last": -1}


def picked_option(utterance: Utterance, options: Sequence[Option]) -> Option | None:
    """The choice that a message picks: by its label, by its place, or by words that only its label has."""
    typed = [word.text for word in utterance.words]
    labels = [[word.text for word in words_of(option.label)] for option in options]
    if labels.count(typed) == 1:
        return options[labels.index(typed)]
    meant = {word.text for word in utterance.words_outside([])}
    if not meant or not options or not utterance.vocabulary["negations"].isdisjoint(typed):
        return None
    for name, place in _ORDINALS.items():
        by_number = meant == {str(place + 1)} and not any(meant <= set(label) for label in labels)
        if (meant <= utterance.vocabulary[name] or by_number) and place < len(options):
            return options[place]
    fitting = [option for option, label in zip(options, labels, strict=True) if meant <= set(label)]
    return fitting[0] if len(fitting) == 1 else None
