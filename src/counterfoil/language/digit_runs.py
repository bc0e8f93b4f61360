"""Decides whether digits that nothing names are a card, an account, a phone, or only figures."""

import re
from collections.abc import Iterator
from itertools import pairwise

from counterfoil.base.libraries import phonenumbers
from counterfoil.base.patterns import regex
from counterfoil.language.folding import START, before
from counterfoil.language.named_figures import is_named_a_figure

CARD, ACCOUNT, PHONE = "card", "account", "phone"

_RUN = regex(
    r"(?:\+ ?)?(?:\((?=\d{1,5}\)))?\d+(?:(?:[ \n]{1,3}|[._/*·]| ?-{1,2} ?| ?\(|\)[ -]?)\d+)*"
    r"(?P<extension> ?(?:x|ext\.? ?)\d{1,5})?"
)
_CUES = regex(
    rf"{START}(?:(?P<account>accounts?|acc?t|acc|a/c|savings|checking|cuenta|অ্যাকাউন্ট|একাউন্ট|হিসাব)|"
    rf"(?P<card>card|tarjeta|কার্ড)"
    r"|(?P<phone>(?:tele)?phone|tel|mobile|cell|call|ring|fax|whatsapp|text me|reach me|my number|telefono|movil"
    r"|celular|ফোন|মোবাইল))"
    r"(?![a-z])"
)


def read_runs(folded: str, region: str | None) -> Iterator[tuple[str, int, int]]:
    """The kind, start and end of each run that is an identifier."""
    for run in _RUN.finditer(folded):
        yield from _read_run(run, region)


def _read_run(run: re.Match[str], region: str | None) -> Iterator[tuple[str, int, int]]:
    """A run is digits with nothing but separators between them."""
    if len(run[0]) < 6:
        return
    text, start = run.string, run.start()
    groups = list(re.compile(r"\d+").finditer(text, start, run.start("extension") if run["extension"] else run.end()))
    cues = list(_CUES.finditer(before(text, start, 32)))
    cue = cues[-1].lastgroup if cues else None
    if re.search(r"[a-z_]-?\Z", before(text, start, 2)) and not (cues and cues[-1].end() == len(cues[-1].string)):
        if len(groups) > 1 and len(groups[0][0]) < 4:  # the end of a name, such as Savings2
            groups, start = groups[1:], groups[1].start()
        elif sum(len(group[0]) for group in groups) < 12:  # a reference, such as INV-20260001
            return
    is_called_so = cues and re.fullmatch(r"(?:\W|number|num|no|is|me|on|at)*", cues[-1].string[cues[-1].end() :])
    if is_named_a_figure(run, follows_a_cue=bool(is_called_so)):
        return
    if run[0][0] != "+" and (parts := _whole_numbers_among(groups)):
        for first, last in parts:
            yield (_kind_of(text[first:last], cue, region) or ACCOUNT, first, last)
    elif kind := _kind_of(text[start : groups[-1].end()], cue, region):
        yield (kind, start, run.end())


def _whole_numbers_among(groups: list[re.Match[str]]) -> list[tuple[int, int]]:
    """Parts a long number from small ones beside it, so that its last four digits are the right ones."""
    long = [group.span() for group in groups if len(group[0]) >= 8]
    short = [group[0] for group in groups if len(group[0]) < 8]
    written = groups[0].string[groups[0].start() : groups[-1].end()]
    if len(groups) == 1 or re.search(r"[^\d\s]", written) or are_plain_numbers(written):
        return []
    return [] if sum(map(len, short)) > 5 or any(part[0] == "0" for part in short) else long


def _kind_of(written: str, cue: str | None, region: str | None) -> str | None:
    digits = re.sub(r"\D", "", written)
    if written.isdigit():
        return _kind_of_unbroken(digits, cue, region)
    if written[0] == "+" and 7 <= len(digits) <= 16:
        return PHONE
    if len(digits) < 7 or are_plain_numbers(written):
        return None
    if cue is None and re.fullmatch(r"\d{5}-\d{4}", written):  # a ZIP code
        return None
    if cue == ACCOUNT and len(digits) >= 8 and "(" not in written and not (len(digits) >= 15 and luhn(digits)):
        return ACCOUNT
    if len(digits) >= 14 or (len(digits) >= 12 and cue != PHONE and digits[0] != "0"):
        return CARD
    return PHONE if len(digits) >= 8 or cue == PHONE or re.fullmatch(r"\d{3}[ -]\d{4}", written) else None


def _kind_of_unbroken(digits: str, cue: str | None, region: str | None) -> str | None:
    if len(digits) >= 12:
        is_account = len(digits) > 19 or (cue == ACCOUNT and not (len(digits) >= 15 and luhn(digits)))
        return ACCOUNT if is_account else PHONE if cue == PHONE and len(digits) < 14 else CARD
    if digits.endswith("00000" if len(digits) >= 8 else "00") and digits[0] != "0":
        return None
    if len(digits) < 8:
        return cue if cue == ACCOUNT or (cue == PHONE and len(digits) == 7) else None
    if cue is None and digits[0] == "0" and len(digits) >= 10 and _can_be_dialled(digits, region):
        return PHONE
    return PHONE if cue == PHONE else ACCOUNT


def are_plain_numbers(written: str) -> bool:
    """Whether broken digits are a clause number, a large amount, a range, or a row of round figures or of years."""
    parts = re.findall(r"\d+", written)
    if re.fullmatch(r"\d\d?(?:\.\d\d?){1,3}(?:[ -]+\d\d?(?:\.\d\d?){1,3})*|\d{1,4}\.\d{3,8}", written):
        return True
    if re.fullmatch(r"[1-9]\d{0,2}(?:(?:\.\d{3}){1,2}|(?:[ .]\d{3}){0,2}[ .]000)", written):
        return True
    if re.fullmatch(r"(?:[01]\d|2[0-3])[03]0 ?- ?(?:[01]\d|2[0-4])[03]0", written):
        return True
    if "(" in written or any(len(part) > 9 or (part[0] == "0" and part != "0") for part in parts):
        return False
    numbers = [int(part) for part in parts]
    rising = all(low < high for low, high in pairwise(numbers))
    if all(1950 <= number <= 2100 for number in numbers):
        return True
    if len(numbers) == 2 and rising and numbers[1] % 100 in (0, 99):
        return True
    if re.search(r"[^\d\s/,|;]", written):
        return False
    is_round = all(number % 5 == 0 for number in numbers) and not re.fullmatch(r"\d{3} \d{3} \d{3}[1-9]", written)
    return is_round or (rising and numbers[-1] <= 360 and (numbers[0] < 13 or len(numbers) > 5))


def luhn(written: str) -> bool:
    digits = re.findall(r"\d", written)
    doubled = (sum(divmod(int(digit) * (1 + place % 2), 10)) for place, digit in enumerate(reversed(digits)))
    return sum(doubled) % 10 == 0


def _can_be_dialled(digits: str, region: str | None) -> bool:
    try:
        return phonenumbers.is_valid_number(phonenumbers.parse(digits, region))
    except phonenumbers.NumberParseException:
        return False
