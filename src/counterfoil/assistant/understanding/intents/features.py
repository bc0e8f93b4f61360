"""What the classifier sees of a text, besides its meaning: the words and the runs of letters in them."""

import re
import unicodedata
from itertools import pairwise
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from counterfoil.base.patterns import regex

LONGEST_TEXT = 1000  # characters; the encoder reads no further either

_REFERENCE = regex(r"\b[b-df-hj-np-tv-xz]{4}-[b-df-hj-np-tv-xz]{4}\b", re.IGNORECASE)
_ID = regex(r"\b[A-Z]+(?:-[A-Z0-9]+)+\b")
_NUMBER = regex(r"\d+(?:[.,]\d+)*")
_AMOUNT = regex(r"(?:[$¢-¥৳\u20a0-\u20bf]|\brs\b\.?) ?50|50 ?[৳€]")
_WORD = regex(r"[^\s!-#&-/:-@\[-`{-~¡¿“”–—।]+")  # not \w, which splits Bangla words at their vowel signs


def normalise(text: str) -> str:
    """Drops what says nothing of the request: letter case, closing marks, and which number, id or currency it is."""
    text = _ID.sub("id 50", _REFERENCE.sub("case reference", text[:LONGEST_TEXT]))
    text = unicodedata.normalize("NFKC", text).lower().encode(errors="replace").decode()
    text = _AMOUNT.sub("$50", _NUMBER.sub("50", text.replace("’", "'")))
    return " ".join(re.sub(r"[\[\]]", " ", text).split()).strip(" .?!¿¡।")


def hashed_grams(normal: str) -> NDArray[np.uint32]:
    """The distinct words, pairs of words and runs of letters, which still match through a typo."""
    words = _WORD.findall(normal.replace("'", ""))
    grams = [f"={word}" for word in words] + [f"={a} {b}" for a, b in pairwise(["^", *words, "^"])]
    for word in words:
        padded = f" {word} "
        grams += [padded[start : start + size] for size in (3, 4) for start in range(len(padded) - size + 1)]
    return np.array(sorted({crc32(gram.encode()) for gram in grams}), dtype=np.uint32)
