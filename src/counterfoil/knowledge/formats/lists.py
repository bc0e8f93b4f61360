"""How the items of a list depend on their lead-in, and on one another."""

import re

from counterfoil.base.patterns import regex
from counterfoil.knowledge.formats.blocks import ListItem
from counterfoil.knowledge.formats.footnotes import plain
from counterfoil.knowledge.formats.wording import is_value

_CONDITIONAL = regex(
    r"\b(?:if|when|unless|must|provided|waive\w*|avoid|qualif\w+|eligib\w+|requir\w+|conditions?|all|any|one|either|"
    r"greater|lesser|higher|lower|sum)\b",
    re.IGNORECASE,
)


def are_separate_prices(lead_in: str, items: list[ListItem]) -> bool:
    """Each is then true alone, and quoting them together would bring in fees that nobody asked about."""
    is_joined = any(item.text.rstrip().lower().endswith((" and", " or", " plus")) for item in items)
    groups = [children for _, children in families(items) if any(is_value(child.text) for child in children)]
    is_price_list = len(groups) > 1 or (len(items) > 2 and all(is_value(item.text) for item in items))
    return is_price_list and not is_joined and not is_value(lead_in) and not _CONDITIONAL.search(lead_in)


def leads_in(text: str, first: ListItem) -> bool:
    return not plain(text).endswith((".", "!")) or first.text[:1].islower() or "following" in text[-120:]


def families(items: list[ListItem]) -> list[tuple[ListItem, list[ListItem]]]:
    families: list[tuple[ListItem, list[ListItem]]] = []
    for item in items:
        if families and _is_under(families[-1][0], item):
            families[-1][1].append(item)
        else:
            families.append((item, []))
    return families


def _is_under(parent: ListItem, item: ListItem) -> bool:
    """Bullets after a numbered lead-in are often a list of their own, at no greater depth."""
    is_led_in = bool(parent.number) and not item.number and plain(parent.text).endswith(":")
    return item.depth > parent.depth or is_led_in


def run_together(items: list[ListItem]) -> str:
    parts = []
    for item in items:
        text = item.text.strip()
        closed = re.search(r"(?:[.,;:!?]|\b(?:and|or))$", plain(text), re.IGNORECASE) or item is items[-1]
        parts.append(text if closed else f"{text};")
    return " ".join(parts)


def joined_number(outer: str | None, own: str | None) -> str | None:
    if outer and own and not own.startswith(f"{outer}."):
        return f"{outer}({own})"
    return own or outer
