"""Once a secret is spoken of, whatever could be it is taken for it, unless it is shown to be something else."""

import re
from collections.abc import Collection, Iterator

from counterfoil.base.patterns import regex
from counterfoil.language.calendar_words import MONTHS
from counterfoil.language.currencies import CODES, WORDS
from counterfoil.language.dates import date_spans
from counterfoil.language.folding import before
from counterfoil.language.given_passwords import find_passwords
from counterfoil.language.identifiers import CODE, CVV, PASSWORD, Identifier
from counterfoil.language.named_figures import AMOUNTS, MOVEMENTS, REFERENCES, is_round, speaks_of_money
from counterfoil.language.secret_names import (
    ENDS_A_PHRASE,
    PUBLIC_CODES,
    has_an_unlisted_name,
    names_in,
    secret_named_in,
)

_DIGITS = regex(r"(?<![\d$£€¥₹৳])(?<!\d[.,/:-])(?:\d(?:[.,] ?\d(?!\d)){3,7}|\d(?:[ -]?\d){2,7})(?![.,/:-]?\d|-?[a-z])")
_POINTED_AT = regex(r"\b(?:(?:it|that|one|mine|pin|code|number)(?:'?s| is| was)|tried|typed|typing|entered)\W{0,3}\Z")
_SOMETHING_ELSE_BEFORE = regex(
    r"(?:\b(?:ending|ends|last (?:4|four)|che(?:ck|que)|ref(?:erence|und\w*)?|(?<!in )case|error|zip"
    r"|balance|limit|fee|rent|bill|order|invoice"
    rf"|(?:{'|'.join(PUBLIC_CODES.split())}) ?code)(?: (?:in|with|is|was|of|digits|number|no|code|are))*"
    rf"|\b(?:(?:{AMOUNTS}) of|(?!confirmation){REFERENCES}(?: is| was)?)"
    r"|\b(?:balance|limit) (?:\w+ ){0,2}(?:from(?: \d+ to)?|to)"
    r"|\b(?:(?P<card>card|visa)|(?:(?:un|b)?lock|(?:un)?freeze|cancel|replace) (?:\w+ ){0,3}card"
    r"|(?:account|acct)(?: number| no)?|savings|checking|call|dial"
    r"|move[ds]?|transfer\w*|pay|paid|spen[dt]|withdr[ae]w\w*"
    r"|t(?:ake|ook|aking) out|deposit\w*|charged?|payment|purchase|dispense[ds]?|owe|borrow"
    rf"|over|under|above|below|than|{WORDS}|{CODES}|(?P<sent>sen[dt]|sending|take|took|receive))"
    r"(?: (?:of|me|the|about|around))*"
    r"|[a-z]{2}-)[ #:]*\Z"
)
_A_YEAR = regex(
    r"\b(?:(?:since|from|(?<!ed )(?<!put )(?<!ing )in|(?:chang|creat|updat|open|expir)ed in) (?:19|20)"
    rf"|{MONTHS.pattern}(?: \d\d?(?:st|nd|rd|th)?,?)? 20)\d\d\Z"
)
_SOMETHING_ELSE_AFTER = regex(
    rf"[ -]?(?:[€৳%]|(?:{WORDS}|{CODES}|dollar|digit|character|time|day|hour|minute|seconds|point|mile"
    r"|or (?:more|less|over|under|above)"
    r"|(?:from|into|to|in|out of) (?:my |the |our )?(?:saving|checking|current|account|cash)"
    rf"|(?:as|for|is) the amount|pending|debited|deducted|credited|(?P<thing>order|loan|mortgage|{AMOUNTS}|{MOVEMENTS})"
    r"|(?:was|were|got|went|has (?:been|gone)) (?:taken|charged|withdrawn|debited|deducted|missing|out))s?\b)"
)
_PURPOSES = tuple(f" {thing} " for thing in (*MOVEMENTS.split("|"), "savings", "checking", "account"))


def find_secrets(
    text: str, folded: str, secret_so_far: str | None, own_cards: Collection[str] | None
) -> Iterator[Identifier]:
    names = names_in(folded)
    kinds = [*(kind for _, kind in names), *filter(None, [secret_so_far])]
    spoken_of = [(name, kind) for name, kind in names if name.lastgroup != "hint"]
    for digits in _DIGITS.finditer(folded):
        if folded[: digits.start()][-1:].isalpha() and all(name.end() != digits.start() for name, _ in names):
            continue
        # In the next message three digits are mostly a sum, unless it was a CVV that was named.
        is_doubted = spoken_of or secret_so_far == CVV or (secret_so_far and len(digits[0]) > 3)
        if not (is_doubted or folded[digits.end() + 1 :][:1].isdigit()):  # more digits make it a phone's number
            is_doubted = (kinds and _looks_like_a_code(digits, kinds)) or has_an_unlisted_name(digits)
        if is_doubted and not _is_something_else(digits, kinds, own_cards):
            earlier = [kind for name, kind in reversed(spoken_of) if name.end() <= digits.start()]
            yield Identifier([*earlier, *(kind for _, kind in spoken_of), secret_so_far or CODE][0], *digits.span())
    yield from find_passwords(text, folded, names, secret_so_far)


def _looks_like_a_code(digits: re.Match[str], kinds: list[str]) -> bool:
    """For where one is only hinted at. Eight digits are an account's, unless the writer is signing in."""
    size = sum(map(str.isdigit, digits[0]))
    fits = size == 6 or (size in (5, 7) and not speaks_of_money(digits.string)) or (size > 4 and PASSWORD in kinds)
    return fits and not is_round(digits[0])


def _is_something_else(digits: re.Match[str], kinds: list[str], own_cards: Collection[str] | None) -> bool:
    folded, lead = digits.string, before(digits.string, digits.start())
    if after := _SOMETHING_ELSE_AFTER.match(folded, digits.end()):
        follows_its_name = any(name.end() == len(lead) - 1 for name, _ in names_in(lead))
        return not (after["thing"] and follows_its_name)  # "code 482913 payment failed"
    if _POINTED_AT.search(lead) or _follows_its_purpose(digits):
        return False
    if digits[0] in (own_cards or ()):
        return True
    named = _SOMETHING_ELSE_BEFORE.search(lead)
    if named and named["card"] and own_cards is not None:
        named = None
    if named and named["sent"] and not _goes_somewhere(folded[digits.end() :]):
        named = None
    is_a_date = not digits[0].isdigit() and digits.span() in date_spans(folded)
    return bool(is_a_date or named or _is_a_sum(digits, kinds) or _A_YEAR.search(lead + digits[0]))


def _follows_its_purpose(digits: re.Match[str]) -> bool:
    """In "the OTP for the payment 482913", the payment only says which OTP."""
    *_, lead = before(digits.string, digits.start()).rsplit(", ", 1)
    is_for = any(lead.startswith(" for ", name.end()) for name, _ in names_in(lead))
    return is_for and lead.endswith(_PURPOSES) and not is_round(digits[0])


def _goes_somewhere(rest: str) -> bool:
    """Money is sent to a payee, and a secret to whoever asked for it."""
    askers = (" to you", " to him", " to them", " to the caller", " to my phone", " to my mobile", " from you")
    return rest.startswith((" to ", " from ", " into ")) and not rest.startswith(askers)


def _is_a_sum(digits: re.Match[str], kinds: list[str]) -> bool:
    """By its looks, where money is spoken of. In a clause that names a secret, money must be spoken of there."""
    figure, folded = digits[0], digits.string
    is_too_short = (
        len(figure) == 3 and figure[0] != "0" and CVV not in kinds and (CODE not in kinds or figure[2] in "05")
    )
    lead = ENDS_A_PHRASE.split(before(folded, digits.start()) + figure)[-2]
    clause = lead + ENDS_A_PHRASE.split(folded[digits.end() :][:48])[0]
    return (is_too_short or is_round(figure)) and speaks_of_money(clause if secret_named_in(clause) else folded)
