"""A page is named by its path, whether it is read from its site or from a saved copy."""

import re
from hashlib import sha256

from counterfoil.base.patterns import regex
from counterfoil.knowledge.uploads import DIGITS_AS_LETTERS, LONGEST_NAME

_EXTENSION = regex(r"\.(?:[sx]?html?|php|aspx?|jsp|cfm|pdf|docx|xls[xm]|md|markdown|txt|[ct]sv|png|jpe?g|tiff?)$", re.I)


def name_of_path(path: str, query: str = "") -> str:
    """`/personal/checking/` and `personal/checking/index.html` are both "personal-checking"."""
    parts = [part for part in _EXTENSION.sub("", path).split("/") if part]
    if parts[-1:] in (["index"], ["default"]):
        parts.pop()
    name = re.sub(r"[\s\x00-\x1f\x7f-\x9f/\\?#&=%+]+", "-", "-".join([*(parts or ["index"]), query])).strip("-. ")
    return distinct(name, path + query) if len(name) > LONGEST_NAME - 20 or not name else name


def distinct(name: str, source: str) -> str:
    digest = sha256(source.encode(errors="replace")).hexdigest()[:6].translate(DIGITS_AS_LETTERS)
    return f"{name[: LONGEST_NAME - 30]}-{digest}"
