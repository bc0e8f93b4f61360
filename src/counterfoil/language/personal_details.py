"""Finds what only a person's own words can show to be private: a secret, a birth date, an address."""

import re
from collections.abc import Collection, Iterator

from counterfoil.base.patterns import regex
from counterfoil.language.birth_dates import BIRTH_DATE, find_birth_dates, speaks_of_a_birth
from counterfoil.language.folding import END, START, before, blank, fold
from counterfoil.language.given_secrets import find_secrets
from counterfoil.language.identifiers import EMAIL, NATIONAL_ID, Identifier, find_identifiers
from counterfoil.language.ordinary_words import is_ordinary
from counterfoil.language.respelling import with_cues_mended
from counterfoil.language.secret_names import secret_named_in
from counterfoil.language.street_addresses import ADDRESS, find_addresses, speaks_of_an_address

_SHORTEST_PHONE = 10  # digits; fewer may be a postcode

_DOT, _AT = r"(?: (?:dot|punto) | ?[(\[]dot[)\]] ?)", r"(?: (?:at|arroba) | ?[(\[]at[)\]] ?| ?@ ?)"
_SPELT_EMAIL = regex(
    rf"{START}(?P<name>\w+(?:(?:{_DOT}| (?:underscore|dash|hyphen) |[.-])\w+){{0,4}}(?: \d{{1,4}})?)(?P<at>{_AT})"
    rf"(?P<host>[\w-]+)(?:(?:{_DOT}|\.)[\w-]+){{0,2}}(?:{_DOT}|\.)(?:com|org|net|edu|gov|info|[a-z]{{2}}){END}"
)
_MAIL_HOSTS = regex(r"g(?:oogle)?mail|yahoo|hotmail|outlook|icloud|aol|proton(?:mail)?|btinternet|bigpond|gmx")
_SAID_TO_BE_AN_EMAIL = regex(r"(?:mail|correo|address|(?:reach|contact) me)(?: (?:is|es|to|at|on|me|it's))*\W*\Z")


def detail_named_in(text: str) -> str | None:
    """The kind that a message speaks of, which the next one may give."""
    folded = fold(with_cues_mended(text).text)
    is_named = {BIRTH_DATE: speaks_of_a_birth(folded), ADDRESS: speaks_of_an_address(folded)}
    return secret_named_in(folded) or next(filter(is_named.get, is_named), None)


def find_personal_details(text: str, named_before: str | None, own_cards: Collection[str] | None) -> list[Identifier]:
    """They may overlap."""
    folded = fold(text)
    found = [*find_birth_dates(folded, named_before == BIRTH_DATE), *_spelt_emails(folded)]
    # A card's or a phone's number beside a secret or an address keeps its own label.
    numbers = find_identifiers(text, None, None) if re.search(r"\d{3}", folded) else []
    long = [one for one in numbers if sum(map(str.isdigit, text[one.start : one.end])) >= _SHORTEST_PHONE]
    for one in found + long + [one for one in numbers if one.kind == NATIONAL_ID]:
        folded = blank(folded, one.start, one.end)
    addresses = find_addresses(text, folded, named_before == ADDRESS)
    secret_so_far = None if named_before in (BIRTH_DATE, ADDRESS) else named_before
    return [*found, *addresses, *find_secrets(text, folded, secret_so_far, own_cards)]


def _spelt_emails(folded: str) -> Iterator[Identifier]:
    """ "I shopped at amazon dot com" has the same shape, so something else must mark one."""
    for spelt in _SPELT_EMAIL.finditer(folded) if "." in folded[:-1] or "dot" in folded or "punto" in folded else ():
        is_marked = spelt["at"] != " at " or re.search(r"[a-z](?:[._]| [a-z]+ )[a-z]", spelt["name"])
        is_marked = is_marked or _MAIL_HOSTS.fullmatch(spelt["host"])
        is_marked = is_marked or (" dot " in spelt[0] and not is_ordinary(spelt["name"]))
        if not re.fullmatch(r"\S+@\S+", spelt[0]) and (
            is_marked or _SAID_TO_BE_AN_EMAIL.search(before(folded, spelt.start()))
        ):
            yield Identifier(EMAIL, *spelt.span())
