"""Finds the merchant in a descriptor as a card network or a clearing house sent it."""

import re
from functools import lru_cache

from counterfoil.base.patterns import regex

_OF_A_CHANNEL = (
    r"[afo]?pos|dbt|dbcrd|dda|pin|sig|visa?|mc|m/c|mastercard|maestro|interac|(?:c-)?idp|debit|deb|chk|crd|ckcd"
    r"|(?:check|chk|bank|debit)card|purchase|purch|pur|pmt|pymt|payment|recurring|recur|pre-?auth(?:ori[sz]ed)?"
    r"|contactless|withdrawal|wd|w/d|wdl|wthdrl|deposit|ach|eft|eftpos|bacs|bpay|d/?d|fp[io]|cpt|dep|refund|non-pin"
    r"|point of sale|standing order|direct (?:debit|dep|deposit|credit)|(?:apple|apl|google|ggl) ?pay|\){3}"
    r"|#?(?:[x*]*|v)\d{4,}|\d\d?/\d\d?(?:/\d{2,4})?|\d\d[.-]\d\d(?:[.-]\d{2,4})?|\d\d[a-z]{3}\d{0,4}|\d\d?:\d\d(?::\d\d)?"
)
# These also start names, as in "Card Factory", so they count only beside a word that is surely the channel's.
_LEADS_INTO_A_CHANNEL = "card|credit|check|online|retail|external|electronic|bill|faster|international|intl|foreign"
_ENDS_A_CHANNEL = r"card|credit|return|auth|authori[sz]ed|on|with|trans|transaction|txn|tran|sale|ref|pending"
_GAP = r"(?:[\s:/,-]+|$)"
_CHANNEL = regex(
    rf"(?:(?:(?:{_LEADS_INTO_A_CHANNEL}){_GAP})*(?:{_OF_A_CHANNEL}){_GAP}"
    rf"(?:(?:{_ENDS_A_CHANNEL}){_GAP}|(?<=\d )[cd][ ,]+)*)+(?:(?:at|to|from){_GAP})?",
    re.IGNORECASE,
)
_PROCESSOR = regex(
    r"(?<![^\s,])(?:sqc?|tst|pp|paypal|py|izettle|zettle|ztl|sumup|clv|spo|wpy|gopay|square|toast|stripe|klarna|afterpay"
    r"|^(?!bp|cvs|kfc|att|tfl)[a-z]{2,3}(?=\W+[a-z]{3}))[ _]*\* ?",
    re.IGNORECASE,
)
# What follows a name: a store's number, a reference, a web address, or the fields of a clearing house.
_AFTER_THE_NAME = regex(
    r"\*(?! ?[a-z]{3,}\b)|#|(?<=\s)(?:(?![a-z]{4,}-?\d{3,}\b)[^\s*]*\d{3}|[a-z]?-?\d\d?[/.-]\d"
    r"|\S+\.(?:com|net|org|co)\b|www\.|\S+\.co/"
    r"|(?:des|id|indn|type|ref|co id):|(?:ppd|ccd|web id|ref|payroll|dir dep|direct dep|autopay|bill ?pay|billpmt)\b"
    r"|on \d|(?:store|str|no\.?) ?#? ?\d)|(?<=[a-z]{3})-?\d{3}|[,\\]",
    re.IGNORECASE,
)
# What some cores add after the place.
_TRAILER = regex(r"\s(?:(?:card|cd) [x*]*\d{4}|value date|[a-z]?\d[\dx*]{8,}|(?:on )?\d\d/\d\d\b).*", re.IGNORECASE)
_CODES = regex(r"(?:[a-z]{1,4} ){1,2}(?:\S*\d{3}\S* )+(?=[a-z])", re.IGNORECASE)
_DOMAIN = regex(r"^www\.|\.(?:com|net|org|co\.uk|co|io)\b\S*", re.IGNORECASE)
_REGION = regex(
    "A[BKLRUZ]|AUS|BC|C[AT]|D[CE]|ES|F[LR]|G[AB]|GBR|HI|I[ADELN]|IRL|K[SY]|LA|M[ABDEINOST]|N[BCDEHJLMSVYZ]|NSW|O[HKNR]"
    "|P[AR]|QC|QLD?|UK|ACT|SA|VI|RI|S[CDK]|T[NX]|TAS|UT|V[AT]|VIC|W[AIVY]"
)
_COUNTRIES = ("US", "USA", "UK", "CAN", "CA", "AU", "AUS", "GB", "GBR")
_IN_COLORADO = ("DENVER", "BOULDER", "AURORA", "SPRINGS", "COLLINS", "PUEBLO", "LAKEWOOD")  # else CO is a company
_STARTS_A_TOWN = regex(
    "SAN|SANTA|LOS|LAS|EL|LA|NEW|ST|SAINT|FORT|FT|PORT|MOUNT|MT|NORTH|SOUTH|EAST|WEST|[NSEW]|SALT|PALO|DES|BATON|ANN"
    "|GRAND|CEDAR|SIOUX|LITTLE|CORPUS|BOCA|WALNUT"
)
_ENDS_A_TOWN = regex("CITY|BEACH|PARK|SPRINGS|FALLS|HILLS|HEIGHTS|VIEW|VALLEY|GROVE|RAPIDS|CREEK")
_LEGAL_FORM = ("INC", "LLC", "LTD", "PLC", "PTY", "LLP", "LIMITED")
_SHORTENED = {"MKT": "Market", "MRKT": "Market", "PHARM": "Pharmacy", "RSTRNT": "Restaurant", "CTR": "Center"}
_SMALL_WORDS = frozenset(("AND", "OF", "THE", "DE"))
_NOISE = regex(r"\*|#\s?\d|\d{4}|\.com?\b|\d\d/\d\d|(?-i:[A-Z]{3} [A-Z]{3})", re.IGNORECASE)


def is_raw(text: str) -> bool:
    """People write names in small letters, and without references."""
    return text.isupper() or bool(_NOISE.search(text))


def has_references(text: str) -> bool:
    return bool(re.search(r"\*|#\s?\d", text) or (text.isupper() and re.search(r"\d{3}", text)))


def without_channel(descriptor: str) -> str:
    """From where the merchant's name starts."""
    text = descriptor.strip()
    text = text[channel.end() :] if (channel := _CHANNEL.match(text)) else text
    return text[processor.end() :] if (processor := _PROCESSOR.search(text)) else text


@lru_cache(maxsize=16_384)
def merchant_in(descriptor: str) -> str | None:
    """`POS DEBIT 4417 SQ *FERNLEAF COFFEE 0902 OAKLAND CA` is Fernleaf Coffee."""
    text = without_channel(descriptor)
    words = _name_at_the_start(text)
    # A few letters and a number may be a core's own code. What follows stays too, or all its shops would be one.
    if (codes := _CODES.match(text)) and _name_at_the_start(f"x {text[codes.end() :]}")[1:]:
        words += _name_at_the_start(text[codes.end() :])
    name = " ".join(_cased(word, is_first=not at) for at, word in enumerate(words))
    return name if re.search(r"[^\W\d]|^\d-\d", name) else None


def _name_at_the_start(text: str) -> list[str]:
    text = _TRAILER.sub("", text)
    after = _AFTER_THE_NAME.search(text, 1)
    words = _DOMAIN.sub("", (text[: after.start()] if after else text).replace("*", " ")).split()
    words = words if after else _without_place(words)
    while len(words) > 1 and (words[-1].upper().strip(".") in _LEGAL_FORM or not words[-1].strip("-&/")):
        words.pop()
    return words


def _without_place(words: list[str]) -> list[str]:
    """A town is known only by the region after it, and is taken to be one word unless its words say otherwise."""
    if len(words) > 2 and words[-1] in _COUNTRIES and _REGION.fullmatch(words[-2]):
        words = words[:-1]
    upper = [word.upper() for word in words]
    if len(words) < 3 or not (_REGION.fullmatch(words[-1]) or (words[-1] == "CO" and upper[-2] in _IN_COLORADO)):
        return words
    end = len(words) - 2
    if end > 1 and _ENDS_A_TOWN.fullmatch(upper[end]):
        end -= 1
    if end > 1 and _STARTS_A_TOWN.fullmatch(upper[end - 1]):
        end -= 1
    return words[:end]


def _cased(word: str, *, is_first: bool) -> str:
    if word in _SHORTENED:
        return _SHORTENED[word]
    if word in _SMALL_WORDS and not is_first:
        return word.lower()
    is_initials = len(word) <= 4 and not re.search("[AEIOUY]", word)
    if is_initials or not word.isupper():
        return word
    return re.sub(r"[^\W\d]+(?:'S\b)?", lambda part: part[0].capitalize(), word)
