"""Looks for typed words in stored text."""

from sqlalchemy import ColumnElement, or_


def containing(words: str, *texts: ColumnElement[str]) -> ColumnElement[bool]:
    """In any of the texts, whatever the case. SQLite folds only ASCII letters, so "émile" is tried as "Émile" too."""
    forms = (words, words.lower(), words.title(), words.capitalize(), words.upper())
    spellings = {"".join(letter.lower() if letter.isascii() else letter for letter in form) for form in forms}
    return or_(*(text.icontains(each, autoescape=True) for text in texts for each in sorted(spellings)))
