"""Once a secret is spoken of, whatever could be it is taken for it, unless it is shown to be something else."""

import re
from collections.abc import Collection, Iterator

from counterfoil.base.patterns import regex
from counterfoil.language.calendar_words import MONTHS
from counterfoil.language.dates import date_spans
from counterfoil.language.folding import END, START, before, fold
from counterfoil.language.identifiers import (
    CODE,
    CVV,
    NAMES_OF_SECRETS,
    NATIONAL_ID,
    PASSWORD,
    PIN,
    Identifier,
    looks_like_a_password,
)
from counterfoil.language.named_figures import AMOUNTS, MOVEMENTS, REFERENCES
from counterfoil.language.ordinary_words import is_common, is_ordinary
from counterfoil.language.spelt_digits import A_SMALL_NUMBER

_PUBLIC_CODES = (
    "error fault decline response reason status return promo discount voucher coupon referral product category mcc"
    " merchant sort swift bic branch bank ifsc bsb routing transit zip post postal area country currency qr tax"
)
_TO_GET_IN = r"(?:to|when(?:ever)? i) (?:(?:get|log|sign)[ -]?[io]n(?:to)?\b(?! touch)|access|open \w+ app)"
_I_TYPE = r"i (?:\w+ )?(?:typed?|enter(?:ed)?|used?|(?:put|key) in)"
_LOOSER_NAMES = {
    CVV: r"cid|ccv|(?:digit|number|code)s? (?:on|at|from|by) the (?:back|front|signature)"
    r"|(?:3|three)[ -](?:digit|number)|back of (?:the |my )?card|(?<=\d )on the back",
    PIN: r"p\.i\.n|pin(?=\d|n[ou]|code)|(?:secret|atm|(?:4|four|6|six)[ -]digit) (?:number|code)|keypad"
    r"|punch(?:ed|ing)|key(?:ed|ing)|numbers? (?:that )?i (?:\w+ )?(?:put in|type|enter|key|punch)\w*",
    CODE: "".join(f"(?<!{word} )" for word in _PUBLIC_CODES.split())
    + r"code|tan|mfa|token|authenticator|texted|sms|messaged|(?:the|your|a|by) text|read (?:\w+ )?out"
    r"|(?:the|those|these) (?:\w+ )?(?<!last )(?<!three )(?<!3 )digit",
    PASSWORD: r"pa?s+ ?wo?r?d?|p/?w|my pass|credential|(?:log|sign)(?:ged|ging|ed|ing)?[ -]?[io]n"
    r"|memorable \w+|(?:security|secret) (?:answer|question|word|phrase)|maiden name|first (?:pet|school)"
    r"|lock(?:ed|s) (?:me )?out|pass ?key|(?:code|safe) ?word|i (?:log|sign)[ -]?[io]n (?:with|using)"
    r"|(?:word|phrase)(?= (?:that )?i (?:use|type|enter) )"
    rf"|{_TO_GET_IN}[^.?!\d]{{0,30}} {_I_TYPE}|{_I_TYPE}(?= \S+ {_TO_GET_IN})"
    # What is mostly digits, or no secret at all, is a password where its owner states it in letters.
    r"|(?:my|mi) (?:\w+ ){0,2}(?:secret|clave|login|(?:access |pass ?)code)(?=(?: is| es| ?[:=]) [a-z])",
}
_NAMES = {
    kind: regex(rf"{START}(?:{names}|{_LOOSER_NAMES[kind]})s?(?![a-z])") for kind, names in NAMES_OF_SECRETS.items()
} | {NATIONAL_ID: regex(rf"{START}(?:ssn|my social|social security){END}")}
# Whoever can't sign in may give a password, but plain words and four digits are not doubted for that alone.
_ONLY_SIGNING_IN = regex(r"(?:log|sign|lock).*")

_DIGITS = regex(r"(?<![\d$£€¥₹৳])(?<!\d[.,/:-])(?:\d(?:[.,] ?\d(?!\d)){3,7}|\d(?:[ -]?\d){2,7})(?![.,/:-]?\d|-?[a-z])")
_POINTED_AT = regex(r"\b(?:(?:it|that|one|mine|pin|code|number)(?:'?s| is| was)|tried|typed|typing|entered)\W{0,3}\Z")
_SOMETHING_ELSE_BEFORE = regex(
    r"(?:\b(?:ending|ends|last (?:4|four)|che(?:ck|que)|ref\w*|case|error|zip|balance|limit|fee|rent|bill"
    rf"|(?:{'|'.join(_PUBLIC_CODES.split())}) ?code)(?: (?:in|with|is|was|of|digits|number|no|code|are))*"
    rf"|\b(?:(?:{AMOUNTS}) of|(?!confirmation){REFERENCES})"
    r"|\b(?:(?P<card>card|visa)|(?:(?:un|b)?lock|(?:un)?freeze|cancel|replace) (?:\w+ ){0,3}card"
    r"|account|acct|savings|checking|call|dial|move[ds]?|transfer\w*|send|pay|paid|spen[dt]|withdr[ae]w\w*"
    r"|(?<!'t )take|took|t(?:ake|ook|aking) out|get(?: out)?|my|need|deposit\w*|charged?|payment|purchase"
    r"|(?:atm|machine) (?:only |never |\w+n'?t )?(?:g[ai]ve|kept|held|ate|retained|swallowed)|dispense[ds]?"
    r"|(?:\w+n'?t|never) g[ai]ve me|asked for|owe|borrow"
    r"|receive|over|under|than|rs\.?|tk\.?|usd|gbp|eur)(?: (?:of|me|the|about|around))*"
    r"|[a-z]{2}-)[ #:]*\Z"
)
_A_YEAR = regex(
    r"\b(?:(?:since|from|(?<!ed )(?<!put )(?<!ing )in|(?:chang|creat|updat|open|expir)ed in) (?:19|20)"
    rf"|{MONTHS.pattern}(?: \d\d?(?:st|nd|rd|th)?,?)? 20)\d\d\Z"
)
_SOMETHING_ELSE_AFTER = regex(
    r"[ -]?(?:[€৳%]|(?:pound|quid|dollar|buck|euro|taka|rupee|usd|gbp|eur|digit|character|time|day|hour|minute|second"
    r"|point|mile"
    r"|(?:from|into|to|in|out of) (?:my |the |our )?(?:saving|checking|current|account|cash)"
    rf"|(?:as|for|is) the amount|pending|(?P<thing>fee|order|{MOVEMENTS})"
    r"|(?:was|were|went|has (?:been|gone)) (?:taken|charged|withdrawn|missing|out))s?\b)"
)

_WORD = regex(r"""(?<!\S)(?:["“'](?P<quoted>[^"”'\n]{3,128})["”']|\(?(?P<it>[^\s\[\]]+?))[).,;:?]*(?!\S)""")
_NO_PASSWORD = regex(
    r"\d+(?:st|nd|rd|th|[ap]m|k|fa|FA)|[$£€].*|.*@.*\.[a-z]+|\S+://.*|i(?:Phone|Pad|Mac|Cloud|OS)\d{0,2}|[A-Z]{2,4}-[A-Z\d]+"
    r"|\d+-[a-z]+"
)
# Letters of both cases, a digit and a sign. Little else is written so.
_SIGNS = "!$#&@%^"
_SURELY_A_PASSWORD = regex(rf"(?=.*[a-z])(?=.*[A-Z])(?=.*\d)(?=.*[{_SIGNS}])[^/*]{{8,}}")
_BEFORE_A_VALUE = regex(
    r"(?:[:=]|'s|\b(?:is|was|be|its|es|(?:chang|(?:re)?set|updat|pas)\w* (?:\w+ ){0,4}to|as|or"
    r"|typ(?:ed?|ing)|tried|trying|enter(?:ed|ing)?|us(?:ed?|ing)|put|chose|set|maybe|answer|name,))"
    r"(?: (?:now|just|still|actually|definitely|probably|in))? ?\Z"
)
_AFTER_A_VALUE = regex(r" (?:is|was|as|for) (?:my|the|a|mi) ")
_ENDS_A_PHRASE = regex(r"[.,;!?\n]|$| (?:and|but|so|which|because|if|can|please|pls|y|pero)\b")


def secret_named_in(folded: str) -> str | None:
    """The kind of the last one that is named, which the next message may still refer to."""
    return next((kind for name, kind in reversed(_names_in(folded)) if not _ONLY_SIGNING_IN.fullmatch(name[0])), None)


def find_secrets(
    text: str, folded: str, secret_so_far: str | None, own_cards: Collection[str] | None
) -> Iterator[Identifier]:
    names = _names_in(folded)
    kinds = [*(kind for _, kind in names), *filter(None, [secret_so_far])]
    only_hinted = names and all(_ONLY_SIGNING_IN.fullmatch(name[0]) for name, _ in names) and not secret_so_far
    fewest = 3 if CVV in kinds else 5 if only_hinted else 4
    for digits in _DIGITS.finditer(folded) if kinds else ():
        is_in_a_word = folded[: digits.start()][-1:].isalpha() and all(
            name.end() != digits.start() for name, _ in names
        )
        if len(digits[0]) >= fewest and not (is_in_a_word or _is_something_else(digits, own_cards)):
            earlier = (kind for name, kind in reversed(names) if name.end() <= digits.start())
            yield Identifier(next(earlier, kinds[0]), *digits.span())
    named = [name for name, kind in names if kind == PASSWORD and not _ONLY_SIGNING_IN.fullmatch(name[0])]
    for word in _WORD.finditer(text) if kinds or any(map(text.count, _SIGNS)) else ():
        start, end = word.span("quoted" if word["quoted"] else "it")
        written = text[start:end]
        if len(written) > 4 and looks_like_a_password(written) and re.search(r"[^\W\d_].*[^\W\d_]", written):
            is_a_lettered_code = kinds and re.search(r"\d", written) and _BEFORE_A_VALUE.search(before(folded, start))
            is_doubted = (PASSWORD in kinds or is_a_lettered_code) and not is_ordinary(fold(written))
            is_doubted = is_doubted and not _is_a_product(folded, start, end, named)
            is_sure = any(map(_SURELY_A_PASSWORD.fullmatch, written.split()))  # a quoted sentence has all four too
            if (is_doubted or is_sure) and not _NO_PASSWORD.fullmatch(written):
                yield Identifier(PASSWORD, start, end)
        if (named or secret_so_far == PASSWORD) and (last := _end_of_plain_password(word, folded, named)):
            yield Identifier(PASSWORD, start, last)


def _names_in(folded: str) -> list[tuple[re.Match[str], str]]:
    found = [(name, kind) for kind, names in _NAMES.items() for name in names.finditer(folded)]
    return sorted(found, key=lambda each: (each[0].end(), -each[0].start()))


def _is_something_else(digits: re.Match[str], own_cards: Collection[str] | None) -> bool:
    lead = before(digits.string, digits.start())
    if after := _SOMETHING_ELSE_AFTER.match(digits.string, digits.end()):
        follows_its_name = any(name.end() == len(lead) - 1 for name, _ in _names_in(lead))
        return not (after["thing"] and follows_its_name)  # "code 482913 payment failed"
    is_a_date = not digits[0].isdigit() and digits.span() in date_spans(digits.string)
    named = _SOMETHING_ELSE_BEFORE.search(lead)
    if named and named["card"] and own_cards is not None and digits[0] not in own_cards:
        named = None
    return not _POINTED_AT.search(lead) and bool(is_a_date or named or _A_YEAR.search(lead + digits[0]))


def _is_a_product(folded: str, start: int, end: int, names: list[re.Match[str]]) -> bool:
    """As in "on my Pixel8" and "my PayPal password"."""
    lead, word = before(folded, start), folded[start:end]
    if word.isalpha() and any(name.start() == end + 1 for name in names):
        return lead.endswith("my ")
    return lead.endswith(" on my ") and word[:-2].isalpha()


def _end_of_plain_password(word: re.Match[str], folded: str, names: list[re.Match[str]]) -> int | None:
    """Words that stand where a password would are one, unless all are ordinary."""
    if word["quoted"]:
        return None if all(map(is_ordinary, fold(word["quoted"]).split())) else word.end("quoted")
    start, end = word.span("it")
    if any(start < name.end() and name.start() <= end + 1 for name in names):  # its name, or a word that qualifies it
        return None
    gaps = [folded[name.end() : start] for name in names if name.end() <= start]
    is_stated = any(
        re.fullmatch(r"(?:'s|(?:(?: that)? i(?: \w+){1,5})? (?:is|was)| es| ?[:=])[ :]*", gap) for gap in gaps
    )
    is_placed = (
        {" ", ", "} & {*gaps} or _BEFORE_A_VALUE.search(before(folded, start)) or _AFTER_A_VALUE.match(folded, end)
    )
    if not (is_placed or (not names and not folded[:start] and not folded[word.end() :])):
        return None
    stop = _ENDS_A_PHRASE.search(folded, end)
    phrase = list(_WORD.finditer(folded, start, stop.start() if stop else end))[:8]
    if is_stated and phrase and word.string[start : phrase[-1].end()].istitle() and word["it"] != "I":
        return max(end, phrase[-1].end("it"))  # a name, such as New York
    odd = [each for each in phrase if _is_odd(each["it"] or "")]
    if not odd or not (odd[0].start() == word.start() or (is_stated and not _is_prose(phrase, odd))):
        return None
    last = odd[0]
    for each in phrase[phrase.index(last) :] if is_stated and str(last["it"]).isalpha() else ():
        if is_common(each[0]):
            break
        last = each
    return last.end("it") if last["it"] else last.end()


def _is_odd(folded: str) -> bool:
    is_a_word = re.search(r"[a-z]{2}", folded) and len(folded) > 2 and not _NO_PASSWORD.fullmatch(folded)
    return bool(is_a_word) and not all(map(_is_talk, folded.rstrip("!").split("/")))


def _is_talk(folded: str) -> bool:
    is_plain = is_ordinary(folded) or (folded.isalpha() and bool(re.fullmatch(A_SMALL_NUMBER, folded)))
    return is_plain or any(names.fullmatch(folded) for names in _NAMES.values())


def _is_prose(phrase: list[re.Match[str]], odd: list[re.Match[str]]) -> bool:
    """ "My password is not syncing" is, and "my password is green apple tree" is not."""
    return any(is_common(each[0]) and each[0] != "i" for each in phrase[: phrase.index(odd[0])])
