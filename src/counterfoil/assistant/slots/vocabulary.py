"""The small words that parsers and repair lean on, kept as data for each language."""

import tomllib
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import TypeAlias

Vocabulary: TypeAlias = dict[str, frozenset[str]]


@cache
def vocabulary_for(languages: tuple[str, ...]) -> Vocabulary:
    """English is always included, since people mix its banking words into every language."""
    merged: defaultdict[str, set[str]] = defaultdict(set)
    for language in {"en", *languages}:
        for path in Path(__file__).with_name("words").glob(f"{language}.*toml"):
            for name, phrases in tomllib.loads(path.read_text(encoding="utf-8")).items():
                merged[name].update(phrase.strip() for phrase in phrases.split(",") if phrase.strip())
    return {name: frozenset(phrases) for name, phrases in merged.items()}
