"""Cutting long text between sentences, never inside an abbreviation or a figure."""

import re

from counterfoil.base.patterns import regex

PIECE_LENGTH = 450

_BOUNDARY = regex(r"""[.!?।؟][”’"')\]]*(?:\ufdd0[^\ufdd1]*\ufdd1)*\s+(?=\S)|[。！？](?=.)""")
_ABBREVIATION = regex(
    r"""(?:^|[\s(])(?:
        (?:[^\W\d_]\.)+ | \d{1,2}\. |
        (?i:mr|mrs|ms|mme|dr|st|no|nos|nr|art|sec|para|cf|vs|approx|incl|excl|min|max|inc|ltd|co|corp|pty|pte|
            rs|tk|ksh|tel|ref|dept|ave|reg|fig|jan|feb|apr|aug|sep|sept|oct|nov|dec|bzw|ca|sr|sra|acct)\.
    )$""",
    re.VERBOSE,
)
# A sentence that opens like this qualifies the one before it, which is not true alone.
_QUALIFIER = regex(r"(?:However|But|Otherwise|Unless|Except|This|That|These|It|If not|If so|In that case)\b")


def split_sentences(text: str) -> list[str]:
    sentences, start = [], 0
    for boundary in _BOUNDARY.finditer(text):
        before = text[max(start, boundary.start() - 12) : boundary.start() + 1]
        if not text[boundary.end()].islower() and not _ABBREVIATION.search(before):
            sentences.append(text[start : boundary.end()].strip())
            start = boundary.end()
    return [*sentences, text[start:].strip()]


def split_pieces(text: str) -> list[str]:
    """Whole sentences, gathered into pieces of about PIECE_LENGTH characters at most."""
    if len(text) <= PIECE_LENGTH:
        return [text]
    thoughts: list[str] = []
    for sentence in split_sentences(text):
        if thoughts and _QUALIFIER.match(sentence) and len(thoughts[-1]) + len(sentence) < PIECE_LENGTH * 1.2:
            thoughts[-1] += " " + sentence
        else:
            thoughts.extend(_cut_endless(sentence))
    pieces = thoughts[:1]
    for thought in thoughts[1:]:
        if len(pieces[-1]) + len(thought) < PIECE_LENGTH:
            pieces[-1] += " " + thought
        else:
            pieces.append(thought)
    return pieces


def _cut_endless(sentence: str) -> list[str]:
    """A long sentence stays whole, since half of one may be untrue. Only one too long to quote is cut."""
    parts, start, longest = [], 0, PIECE_LENGTH * 2
    while len(sentence) - start > longest:
        cuts = (sentence.rfind(mark, start + PIECE_LENGTH // 2, start + longest) for mark in ("; ", ", ", " "))
        end = next((cut + 1 for cut in cuts if cut > 0), start + longest)
        parts.append(sentence[start:end].strip())
        start = end
    return [*parts, sentence[start:].strip()]
