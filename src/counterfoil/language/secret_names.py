"""The names that people have for a secret, and the words that only hint at one."""

import re

from counterfoil.base.patterns import regex
from counterfoil.language.folding import END, START, before
from counterfoil.language.identifiers import CODE, CVV, NAMES_OF_SECRETS, NATIONAL_ID, PASSWORD, PIN
from counterfoil.language.named_figures import REFERENCES, is_round, speaks_of_money
from counterfoil.language.ordinary_words import is_ordinary

PUBLIC_CODES = (
    "error fault decline response reason status return promo discount voucher coupon referral product category mcc"
    " merchant sort swift bic branch bank ifsc bsb routing transit zip post postal area country currency qr tax bar"
    " pay billing biller institution clearing dial dialling"
)
# Beside those and the references, what has a number that opens nothing.
_NUMBERED = (
    "account acct acc ac a/c card visa savings saver checking current isa ira loan mortgage last phone telephone mobile"
    " cellphone cell contact fax helpline extension member membership customer client employee staff student payroll"
    " roll house flat apartment unit room street box store shop till paybill flight seat page form model version meter"
    " plate statement draft slip utr"
)
_TO_GET_IN = r"(?:to|when(?:ever)? i) (?:(?:get|log|sign)[ -]?[io]n(?:to)?\b(?! touch)|access|open \w+ app)"
_I_TYPE = r"i (?:\w+ )?(?:typed?|enter(?:ed)?|used?|(?:put|key) in)"
_SAYS = r"(?:'s| \w+(?:s|ed)| said| gave me| ?[:=])"
# A hint is no name: plain words and four digits are not doubted for that alone.
_LOOSER_NAMES = {
    CVV: r"cid|ccv|(?:digit|number|code|three)s? (?:on|at|from|by) the (?:back|front|signature)"
    r"|(?:3|three)[ -](?:digit|number)|signature (?:strip|panel)|back of (?:the |my )?card|(?<=\d )on the back",
    PIN: r"p\.i\.n|mypin|pin(?=\d|n[ou]|code)|(?:secret|atm|(?:4|four|6|six)[ -]digit) (?:number|code)|keypad"
    r"|scratch[ -](?:panel|off)"
    r"|secret(?= is| was| digit|:)|(?<=\d is )what i (?:use|type|enter)\w*"
    r"|(?:(?:typ|enter|input|putt|reject|refus|accept)\w*|\w+n'?t (?:take|like)|(?:you|bank) sent(?: me)?)"
    r"(?=(?: in)? \d{4}(?<![05]0)\b)"
    r"|punch(?:ed|ing)|key(?:ed|ing)|numbers? (?:that )?i (?:\w+ )?(?:put in|type|enter|key|punch)\w*",
    CODE: "".join(f"(?<!{word} )(?!{word}code)" for word in PUBLIC_CODES.split())
    + r"[a-z]*code|tan|mfa|token|authenticator|texted|sms|messaged|(?:the|your|a|by) text|read (?:\w+ )?out"
    r"|pass ?number|(?:secur\w+|smart|mobile|digital|access) (?:key|device)|card reader|fob"
    r"|(?P<hint>typ(?:e|ed|ing)|enter(?:ed|ing)?|expired?|invalid|reject\w*|(?:you|they|bank) (?:just )?sent|shared?"
    r"|(?:told|gave) (?:him|her|them|the)|(?:on|to) my phone|the (?:number|app)|message|caller|scam\w*"
    r"|e-?mail|screen|verif\w+|auth(?:y|\w+ion)?|approval|secure|3ds|one[ -]time)"
    r"|(?:the|those|these) (?:\w+ )?(?<!last )(?<!three )(?<!3 )digit",
    PASSWORD: r"pa?s+ ?wo?r?d?|p/?w|my pass|credential"
    r"|memorable \w+|(?:security|secret) (?:answer|question|word|phrase)|maiden name|first (?:pet|school)"
    r"|pass ?key|(?:code|safe) ?word|i (?:log|sign)[ -]?[io]n (?:with|using)"
    r"|(?:word|phrase)(?= (?:that )?i (?:use|type|enter) )"
    rf"|{_TO_GET_IN}[^.?!\d]{{0,30}} {_I_TYPE}|{_I_TYPE}(?= \S+ {_TO_GET_IN})"
    # What is mostly digits, or no secret at all, is a password where its owner states it in letters.
    r"|(?:my|mi) (?:\w+ ){0,2}(?:secret|clave|login|(?:access |pass ?)code)(?=(?: is| es| ?[:=]) [a-z])"
    r"|(?P<hint>(?:log|sign)(?:ged|ging|ed|ing)?[ -]?[io]n|lock(?:ed|s) (?:me )?out)",
}
_NAMES = {
    kind: regex(rf"{START}(?:{names}|{_LOOSER_NAMES[kind]})s?(?![a-z])") for kind, names in NAMES_OF_SECRETS.items()
} | {NATIONAL_ID: regex(rf"{START}(?:ssn|my social|social security){END}")}
# Banks have more names for a secret than can be listed, so it is the harmless names that are.
_UNLISTED_NAME = regex(
    rf"{START}(?:(?:my|the|an?|our|your|this) (?:[\w-]+ )?"
    r"(?P<name>(?P<word>[\w/-]+) (?:number|num|no\.?|#|id|(?P<key>key|digits)))"
    rf"(?: (?:on|for|from|in|i|you|they)(?: \w+){{1,3}}(?={_SAYS}))?{_SAYS}?"
    r"|my (?:\w+ )?(?P<alone>[a-z]+) (?:is|was)) ?\Z"
)
ENDS_A_PHRASE = regex(r"[.,;!?\n]|$| (?:and|but|so|which|because|if|can|please|pls|y|pero)\b")


def secret_named_in(folded: str) -> str | None:
    """The kind of the last one that is named, which the next message may still refer to."""
    return next((kind for name, kind in reversed(names_in(folded)) if name.lastgroup != "hint"), None)


def names_in(folded: str) -> list[tuple[re.Match[str], str]]:
    found = [(name, kind) for kind, names in _NAMES.items() for name in names.finditer(folded)]
    return sorted(found, key=lambda each: (each[0].end(), -each[0].start()))


def has_an_unlisted_name(digits: re.Match[str]) -> bool:
    called = _UNLISTED_NAME.search(before(digits.string, digits.start(), 64))
    if not called:
        return False
    if called["key"]:
        return called["word"] not in ("last", "four", "4")
    if (called["alone"] or called["word"]) in f"{PUBLIC_CODES} {_NUMBERED}".split():
        return False
    if alone := called["alone"]:  # what is unknown may be a bill, too
        return len(digits[0]) > 3 and not (is_ordinary(alone) or speaks_of_money(alone) or is_round(digits[0]))
    return not re.fullmatch(REFERENCES, called["name"])


def is_a_name(folded: str) -> bool:
    return any(names.fullmatch(folded) for names in _NAMES.values())
