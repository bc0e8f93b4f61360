"""Finds the identifiers in a sentence: those known by shape or by name first, then what is left of its digits."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from counterfoil.base.patterns import regex
from counterfoil.language.digit_runs import ACCOUNT, CARD, are_plain_numbers, luhn, read_runs
from counterfoil.language.folding import BANGLA_ENDING, END, START, blank, fold

IBAN, EMAIL, NATIONAL_ID = "IBAN", "email", "national id"
CVV, PIN, CODE, PASSWORD = "CVV", "PIN", "one-time code", "password"


@dataclass(frozen=True, slots=True)
class Identifier:
    kind: str
    start: int
    end: int


_PLACEHOLDER = regex(
    r"\[(?:(?:card|account|iban) ending \w{4}|phone|email|national id|cvv|pin|one-time code|password"
    r"|address|date of birth|expiry)\]"
)
_EMAIL = regex(r"(?<![\w.+%-])[\w.+%-][\w.+%'-]{0,127}@[\w-]{1,63}(?:\.[\w-]{1,63}){0,6}\.[^\W\d_]{2,24}")
_IBAN = regex(rf"{START}[a-z]{{2}}\d\d(?:[ -]?[a-z\d]){{11,30}}{END}")
_NATIONAL_ID = regex(
    rf"""{START}(?<!\d[-.])(?:
      \d{{3}}-\d\d-\d{{4}} | (?<!\d\ )\d{{3}}\ \d\d\ \d{{4}}(?!\ \d)  # United States
    | [a-z]{{2}}\d{{6}}[a-d] | (?!o[nfr]|[tn]o|i[sn]|at|by)[a-z]{{2}}(?:\ \d\d){{3}}\ [a-d]  # United Kingdom
    | (?:\d{{8}}|[xyz]-?\d{{7}})-?[a-z]  # Spain
    | [a-z]{{5}}\d{{4}}[a-z]  # India
    | [stfgm]\d{{7}}[a-z]  # Singapore
    | \d{{3}}\.\d{{3}}\.\d{{3}}-\d\d  # Brazil
    | [a-z]{{4}}\d{{6}}[hm][a-z]{{5}}[a-z\d]\d  # Mexico
    | \d{{5}}-\d{{7}}-\d  # Pakistan
    ){END}(?![-.]\d)""",
    re.VERBOSE,
)
_SORT_CODE_AND_ACCOUNT = regex(rf"{START}(?<!\d-)\d\d-\d\d-\d\d[ ,/]{{1,3}}\d{{8}}{END}")

_CARD = regex(
    r"(?<!\d)(?=(?P<it>[2-6]\d{3}([^\w\0]{0,3})(?:\d{4}\2\d{4}\2\d{4}|\d{6}\2\d{4,5}))(?!\d)(?P<more>\2\d{3}(?!\d))?)"
)
_CVV_AFTER_CARD = regex(r"\0{12}[ ,]{1,3}(?:exp\w{0,5}:? )?[01]\d/(?:20)?\d\d[ ,]{1,3}(?P<it>\d{3,4})(?![.,]?\d)")

_CURRENCY = r"(?:usd|eur|gbp|bdt|inr|sgd|aud|cad|jpy|chf|mxn|kwd|rs\.?|tk\.?)"
_FIGURE = r"(?:\d{1,3}(?:[ ,.]\d{3}){1,3}|\d{1,11})(?:[.,]\d{1,2})?(?!\d)"
_DAY = r"(?:[12]\d|3[01]|0?[1-9])"
_HARMLESS = regex(
    rf"""(?:[$£€¥₹৳₦₱₩]|{START}{_CURRENCY})\ ?{_FIGURE}
    | (?:routing|aba)(?:\ number)?(?:\ is|:|\ \|)?\ \d{{9}}(?!\d)  # the bank's, and public
    | (?<![\d.,])(?:
        (?<!\d\ )(?!(?<=account\ )\d{{8}}){_FIGURE}\ ?
        (?:[€৳%](?!\d)|(?:{_CURRENCY}|dollars|pounds|euros|pesos|rupees|taka|yen){END}|টাকা)
      | (?<!\d[-/])(?:(?:19|20)\d\d([-/.])[01]\d\1[0-3]\d | {_DAY}([-/.]){_DAY}\2(?:19|20)?\d\d)(?![-/.]?\d)
      | (?<!\d/)\d\d?/(?:20)?\d\d?(?!/?\d)
      | \d\d?:\d\d(?::\d\d)?(?!\d)
      | (?:\d{{1,3}}(?:,\d\d\d?){{1,3}}(?:\.\d\d?)?(?<!,\d\d) | \d{{1,11}}[.,]\d\d?)(?![.,]?\d)
    )""",
    re.VERBOSE,
)

_LINK = r"(?:is|are|was|it'?s|es|era|number|no|num|code|numero|হল[ো]?|হচ্ছে|নম্বর|নাম্বার|কোড)"
_OF_WHAT = r"(?: (?:for|of|on|from|de) [a-z' \0]{1,40}?(?:(?:ending|ending in) \d{4})?(?= is| was| es|:))?"
_GAP = rf"{_OF_WHAT}(?:[\s:=#\"'(.,?-]{{0,4}}{_LINK}){{0,3}}[\s:=#\"'(.-]{{0,4}}"
NOT_A_MEASURE = r"(?![.,]?\d|[ -]?(?:digit|character|time|day|hour|minute|second|per\b))"
_CHANGED = r"(?: (?:from|to|as|a)(?= \d)| (?:i got|i received|you sent(?: me)?)(?: is| was)?)?"


def _beside(kind: str, names: str, digits: str) -> Iterator[tuple[str, re.Pattern[str]]]:
    value = rf"\d(?:[ -]?\d){{{digits}}}(?![ -]\d{{4}})"
    yield kind, regex(rf"{START}(?:{names}){_CHANGED}{_GAP}(?P<it>{value}(?: to {value})?){NOT_A_MEASURE}")
    yield (
        kind,
        regex(rf"{START}(?<!\d[ -])(?P<it>{value}) (?:is|was|as|es) (?:my|the|mi|el) (?:\w+ )?(?:{names}){END}"),
    )


_ID_NAMES = (
    r"ssn|social security|national (?:insurance|id(?:entity)?(?: card)?)|nino|nid|ni|passport|pasaporte|aadhaa?r|nric"
    r"|dni|nie|cpf|cnic|tax id|i?tin|social insurance|(?:driver'?s?|driving) licen[cs]e|id card|cedula"
    r"|(?:pps|ird|nhs|medicare|tax file|pan|sin|personal|identity|citizen) (?:number|no\.?|#)|ppsn|tfn|my social"
    r"|এনআইডি|পাসপোর্ট|পরিচয়?়?পত্র"
)
NAMES_OF_SECRETS = {
    CVV: r"cv[vcnd]2?|cv2|csc|(?:card )?sec(?:urity|\.)? (?:code|number|no|digits)|verification value"
    r"|codigo de seguridad|digits on the back|সিভিভি",
    PIN: r"[mtie]?-?pin|nip|passcode|clave|senha|geheimzahl|পিন",
    CODE: r"[a-z]{0,6}otp|tac|2fa|one[- ]time (?:pass)?(?:code|word)"
    r"|(?:verification|security|auth\w{0,10}|sms|login|access|activation) code"
    r"|(?:the|a) code|codigo(?: de verificacion)?|ওটিপি",
    PASSWORD: rf"pass ?wor[dt]|pass ?phrase|passwd|pwd|kennwort|wachtwoord|mot de passe|contraseña|পাসও{BANGLA_ENDING}",
}
_NAMED = (
    *_beside(CVV, NAMES_OF_SECRETS[CVV], "2,3"),
    *_beside(NATIONAL_ID, rf"last (?:four|4)(?: digits)? of (?:my )?(?:social|{_ID_NAMES})", "3,3"),
    *_beside(PIN, NAMES_OF_SECRETS[PIN], "3,7"),
    *_beside(CODE, NAMES_OF_SECRETS[CODE], "3,7"),
    (
        NATIONAL_ID,
        regex(rf"{START}(?:{_ID_NAMES}){_GAP}(?P<it>[a-z]{{0,5}}\d(?:[ .-]?\d){{5,17}}[a-z\d]{{0,6}}){END}"),
    ),
)
_PASSWORD = regex(
    rf"(?P<mine>{START}(?:my|mi) (?:\w+ ){{0,2}})?(?:{NAMES_OF_SECRETS[PASSWORD]})"
    rf"{_OF_WHAT}(?P<link>(?: (?:is|was|to|es|হল[ো]?))?\s{{0,2}}[:=]\s{{0,2}}| (?:is|was|to|es|হল[ো]?) | )"
    r"(?P<it>[^\s\0]{3,128}?)(?=(?P<last>[.,;]?\s*$|[.,;]\s)|\s)"
)
# What is said of a password. Any other word in that place is the password.
STATE_OF_A_PASSWORD = regex(
    r"\w{2,}(?:ed|[ai]ble|ad[ao])|\w{3,}less|wrong|(?:in)?correct[ao]?|(?:in)?valid|right|weak|strong|(?:un)?safe"
    r"|(?:in)?secure|lost|gone|stolen|forgotten|(?:re)?set|old|new|fine|ok(?:ay)?|good|bad|short|long|broken|frozen"
    r"|(?:un)?known|different|private|secret|what|case|sensitive|same|due|hidden|null|blank|empty|stuck|(?:in)?active"
    r"|(?:work|fail|miss|expir|show|giv|act|say|com|caus|play|lock|ask|chang|annoy|frustrat)ing|urgent|necessary|expires?"
    r"|(?:some|no|any)(?:thing|how|where)|always|already|also|almost|either|pretty|quite|simple|easy|hard|similar"
    r"|sent|given|shown|written"
)


def find_identifiers(sentence: str, kept: re.Pattern[str] | None, region: str | None) -> list[Identifier]:
    search = _Search(sentence)
    search.pass_over(_PLACEHOLDER)
    if kept:
        search.pass_over(kept)
    if "@" in search.text:
        search.take(EMAIL, _EMAIL)
    search.take_passwords()
    if sum(map(str.isdigit, search.text)) >= 3:
        search.take_ibans()
        search.take_cards()
        search.take(CVV, _CVV_AFTER_CARD)
        search.take(NATIONAL_ID, _NATIONAL_ID)
        search.take(ACCOUNT, _SORT_CODE_AND_ACCOUNT)
        search.pass_over(_HARMLESS)
        for kind, pattern in _NAMED:
            search.take(kind, pattern)
        search.found += (Identifier(*run) for run in read_runs(search.text, region))
    return sorted(search.found, key=lambda identifier: identifier.start)


def looks_like_a_password(word: str) -> bool:
    if re.fullmatch(r"[\d-]{1,3}|\d+-(?:\d\d?|[a-z]+)|[^\d@]*/.*", word):  # "8-12", "8-character", "PIN/OTP"
        return False
    return bool(re.search(r"\d|[@#$%^&_]|[a-z][A-Z]|^[\"'“‘]\w+[\"'”’]$", word))


class _Search:
    """What is found, or known to be harmless, is blanked, so that no later pattern reads it again."""

    def __init__(self, sentence: str) -> None:
        self.sentence = sentence
        self.text = fold(sentence)
        self.found: list[Identifier] = []

    def pass_over(self, pattern: re.Pattern[str]) -> None:
        self.text = pattern.sub(lambda match: "\0" * len(match[0]), self.text)

    def take(self, kind: str, pattern: re.Pattern[str]) -> None:
        group: str | int = "it" if "it" in pattern.groupindex else 0
        self.text = pattern.sub(lambda match: self._note(kind, match, *match.span(group)), self.text)

    def take_ibans(self) -> None:
        self.text = _IBAN.sub(lambda m: self._note(IBAN, m, m.start(), m.start() + _iban_length(m[0])), self.text)

    def take_cards(self) -> None:
        """A right check digit marks a card whatever stands beside it or between its groups."""
        for match in _CARD.finditer(self.text):
            start = match.start()
            for end in (match.end("it"), match.end("more")):
                written = self.text[start : max(start, end)]
                if written and "\0" not in written and luhn(written) and not are_plain_numbers(written):
                    self.found.append(Identifier(CARD, start, end))
                    self.text = blank(self.text, start, end)

    def take_passwords(self) -> None:
        self.text = _PASSWORD.sub(
            lambda m: self._note(PASSWORD, m, *m.span("it")) if self._is_password(m) else m[0], self.text
        )

    def _is_password(self, match: re.Match[str]) -> bool:
        word = self.sentence[match.start("it") : match.end("it")]
        if looks_like_a_password(word):
            return True
        stated = match["link"].strip() not in ("", "to") and (match["mine"] or match.start() == 0)
        return bool(
            stated and match["last"] is not None and word.isalpha() and not STATE_OF_A_PASSWORD.fullmatch(match["it"])
        )

    def _note(self, kind: str, match: re.Match[str], start: int, end: int) -> str:
        if start < end:
            self.found.append(Identifier(kind, start, end))
        return match.string[match.start() : start] + "\0" * (end - start) + match.string[end : match.end()]


def _iban_length(candidate: str) -> int:
    """The pattern may run on into the next words; the check digits tell where the IBAN stops."""
    ends = [part.end() for part in re.finditer(r"\w+", candidate)]
    for end in reversed(ends):
        compact = re.sub(r"\W", "", candidate[:end])
        if len(compact) >= 15 and int("".join(str(int(c, 36)) for c in compact[4:] + compact[:4])) % 97 == 1:
            return end
    mistyped = re.match(r"\w{4}[ -]?(?:[a-z]{4})?(?:[ -]?\d){10,}", candidate)
    return mistyped.end() if mistyped else 0
