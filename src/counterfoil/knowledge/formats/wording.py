"""What the wording of a line says about the layout that it came from."""

import re
from itertools import takewhile

from counterfoil.base.patterns import regex
from counterfoil.knowledge.formats.blocks import STRUCK, ListItem, Paragraph, cell_text, marker
from counterfoil.knowledge.formats.footnotes import ends_with_number_word, plain
from counterfoil.language.currencies import SIGN
from counterfoil.language.ordinary_words import is_english

BULLETS = "•·▪■□●○◦‣⁃►▶➢➤✓✔❖◆♦→»"
STAFF_MARKER = regex(
    r" ?(?:\[\s*(?:staff|internal)(?:[ -]only)?\s*\]|\(\s*(?:staff|internal)(?: use)?[ -]only\s*\))", re.IGNORECASE
)
ITEM_START = regex(
    rf"(?:[{BULLETS}]\s*|[-–—o]\s+|(?=✗ ?\w)|"
    r"\(?(?P<number>\d{1,2}|[a-zA-Z]|[ivx]{2,4})\)\s*|(?P<dotted>\d{1,2}|[a-z]|[ivx]{2,4})\.\s+)(?=\S)"
)
CLAUSE_NUMBER = regex(
    r"(\d{1,3}(?:\.\d{1,3})+|[A-Z]?\d{1,3}(?=[.)]))[.)]?\s+"
    r"(?!(?:USD|EUR|GBP|CHF|[ACHNS][ADGKUZ]D|INR|ZAR|JPY|AED|APR|APY|AER|EAR|AM|PM)\b)(?=[^\W\d_a-z]|[\"“‘'(])"
)
_OPEN_END = regex(
    r"(?:[,/&+(–-]|\b(?:a|an|the|of|to|for|in|on|at|by|or|and|if|per|with|from|than|is|are|below|above|over|under|"
    r"least|within|before|after|between|into|your|our|that|which|be|will|may|must|not|unless|when|exceeds?|"
    r"plus|the (?:first|next)|(?<!\d )(?:min|max)(?:imum)?|de|du|des|la|le|les|et|ou|à|y|und|der))$",
    re.IGNORECASE,
)
_CURRENCY = f"(?:{SIGN}|¢)"
_FIGURE = regex(
    rf"{_CURRENCY}\s?\d|\d\s?(?:%|{_CURRENCY})|\d[.,]\d\d\b|"
    r"\b(?:[A-Z]{3} ?|R|P|K|Rs\.? ?|Tk\.? ?)(?!20\d\d\b)\d|"
    r"\d ?[A-Z]{3}$|\d/-"
)
_FIGURE_FIRST = regex(
    rf"(?:[Uu]p to |[Ff]rom )?(?:[A-Z]{{0,3}} ?{_CURRENCY} ?\d|\d[\d.,/ ]*(?:%|{_CURRENCY})|"
    r"\d[\d,]*[.,]\d\d\b(?!\.| [A-Z][a-z])|"
    r"(?:[A-Z]{3}|R|P|K|Rs\.?|Tk\.?) ?\d)|(?:Free|FREE|Nil|NIL|Waived|No (?:charge|fee))\b"
)
_BARE_VALUE = regex(
    r"(?!(?:19|20)\d\d$)\d[\d.,\s]*|free(?: of charge)?|none|nil|n/?a|no (?:charge|fee)s?|"
    r"waived|yes|no|gratuit|\d+ free|[-–—✓✗×√]",
    re.IGNORECASE,
)
_RAISED_LABEL = regex(r"[(\[]?(?:\d{1,2}|[a-z]|[ivx]{2,4}|[*†‡§#^+]+)[)\]]?(?:,\s?\w{1,2})*,?|,")
WHOLE_AMOUNT = rf"(?:{SIGN}|\b(?:[A-Z]{{3}}|R|Rs\.?|Tk\.?)) ?\d+(?:[.,]\d{{3}})*"
PHONE = regex(
    r"(?<![\d$£€.,])(?!\d{5}-\d{4}\b|\d{4}-\d\d-\d\d)"
    r"\+?\(?\d{1,5}(?:[ .)-]{1,2}\(?\d{2,7}){1,4}(?<=\d{3})(?<![.,]\d{3})"
)
POSTCODE = regex(
    r"\b[A-Z]{2},? \d{5}\b|\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b|\b[A-Z]\d[A-Z] \d[A-Z]\d\b|\b(?:NSW|VIC|QLD) \d{4}\b"
)
STREET = regex(
    rf"\bG?P\.? ?O\.? Box\b|{POSTCODE.pattern}|"
    r"\b\d+,? (?:[A-Z0-9][\w.']* ){1,3}(?:Street|St|Road|Rd|Avenue|Ave|Lane|Drive|Boulevard|Blvd|Way|Square|Place)\b"
)
_LONGEST_QUESTION = 250
WRAPPED_LINE = 45
_PREFIXES = ("non", "pre", "post", "re", "de", "co", "sub", "inter", "anti", "multi", "pro", "semi", "self", "ex", "e")


def is_value(cell: str) -> bool:
    """Whether a cell states a price, a rate or the like, and so is no column's name."""
    text = plain(cell)
    return text == STRUCK or bool(_FIGURE.search(text) or _BARE_VALUE.fullmatch(text))


def opens_with_value(cell: str) -> bool:
    text = plain(cell)
    return text == STRUCK or bool(_FIGURE_FIRST.match(text) or _BARE_VALUE.fullmatch(text))


def is_bare_value(text: str) -> bool:
    """A figure with at most a unit, which says nothing without its label."""
    if len(text.split()) > 4 or not (text := plain(text)):
        return False
    if not any(map(str.isalpha, text)):
        return any(map(str.isdigit, text))
    is_priced = (
        any(map(str.isdigit, text)) and opens_with_value(text) and not re.search(r" [A-Z][a-z]|[a-z]{2}\.$", text)
    )
    return is_priced or bool(
        _BARE_VALUE.fullmatch(text)
        or re.fullmatch(r"\d[\d:.]* ?(?:[ap]\.?m\.?.{0,8}|(?:\w+ )?(?:day|hour|month|year)s?)", text)
    )


def ends_with_whole_amount(text: str) -> bool:
    return bool(re.search(rf"{WHOLE_AMOUNT}$", text[-20:]))


def raised(text: str) -> str:
    """Superscript is a footnote's marker, unless it is an ordinal's ending or a trade mark."""
    return marker(text) if _RAISED_LABEL.fullmatch(text.strip()) else text


def looks_like_heading(text: str) -> bool:
    """For a line that is bold, and has no other sign of being one."""
    return is_question(text) or (len(text) <= 120 and not plain(text).endswith(".") and "\t" not in text.strip())


def as_list_item(text: str) -> ListItem | None:
    """An item whose bullet or letter was typed."""
    start = ITEM_START.match(text := text.strip())
    if not start or CLAUSE_NUMBER.match(text):
        return None
    return ListItem(text[start.end() :], 0, start["number"] or start["dotted"])


def is_question(text: str) -> bool:
    text = plain(text)
    return text.endswith(("?", "？", "؟")) and len(text) <= _LONGEST_QUESTION


def is_finished(text: str) -> bool:
    return plain(text).rstrip("”’\"')*").endswith((".", "!", "?", ":", ";", "।", "。"))


def is_unfinished(text: str) -> bool:
    """Whether more must follow: it ends in a joining word, or inside brackets."""
    text = plain(text)
    return bool(_OPEN_END.search(text[-12:])) or text.count("(") > text.count(")")


def carries_on(text: str) -> bool:
    """Whether it opens as the rest of something does."""
    text = plain(text)
    return (text[:1].islower() and not text[1:].lstrip("-")[:1].isupper() and not ITEM_START.match(text)) or (
        text.startswith(("(", "+", "&", "/")) and not ITEM_START.match(text)
    )


def is_cut(above: str, line: str) -> bool:
    """Whether a line can only be the rest of the sentence above, though it may open like an item."""
    if re.match(r"\(\d{1,3}\)", line) and ends_with_number_word(above):
        return True
    return not is_finished(above) and (carries_on(line) or (is_unfinished(above) and not ITEM_START.match(line)))


def whole_lines(lines: list[str]) -> list[str]:
    """Lines that end in a typed break. Those of one sentence or one address are joined, and entries stay apart."""
    whole: list[str] = []
    for above, line in zip(["", *lines], lines, strict=False):
        if not line:
            continue
        is_open = bool(above) and not is_finished(above) and not STAFF_MARKER.search(above)
        starts_afresh = (
            ITEM_START.match(line) or CLAUSE_NUMBER.match(line) or line[0] in "\ufdd0*†‡" or is_question(line)
        )
        are_entries = is_value(above) and (is_value(line) or ": " in above)
        if is_open and is_cut(above, line) and not (PHONE.match(line) and STREET.search(above)):
            whole[-1] = join_lines([whole[-1], line])
        elif (
            not is_open
            or STAFF_MARKER.search(line)
            or starts_afresh
            or (are_entries and (len(above) < WRAPPED_LINE or not is_finished(line) or ": " in line))
        ):
            whole.append(line)
        elif PHONE.search(line) or STREET.search(line) or STREET.search(above):
            whole[-1] += f"{' ' if len(above) >= WRAPPED_LINE else ', '}{line}"
        elif len(above) >= WRAPPED_LINE and (is_finished(line) or len(line) >= WRAPPED_LINE or ". " in line):
            whole[-1] += f" {line}"
        else:
            whole.append(line)
    return whole


def on_one_line(cell: str) -> str:
    """A cell with typed line breaks. Its entries are parted by semicolons."""
    lines = [" ".join(line.split()) for line in cell.split("\n") if line.strip()]
    return cell_text(map(Paragraph, whole_lines(lines))).replace("\n", " ") if len(lines) > 1 else "".join(lines)


def _is_one_word(before: str, after: str) -> bool:
    """ "Noti-fication" was broken by the typesetter. "Non-refundable" and "toll-free" keep their hyphens."""
    head = "".join(takewhile(str.isalpha, reversed(before)))[::-1].lower()
    tail = "".join(takewhile(str.isalpha, after))
    is_a_compound = head in _PREFIXES or is_english(head) or is_english(tail)
    return tail.islower() and (is_english(head + tail) or not is_a_compound)


def join_lines(lines: list[str]) -> str:
    text = ""
    for line in filter(None, lines):
        is_broken = text.endswith("\u00ad") or (text.endswith("-") and text[-2:-1].isalpha())
        if is_broken and text.endswith("-") and _is_one_word(text[:-1], line):
            text = text[:-1]
        text += line if is_broken or not text else f" {line}"
    return text
