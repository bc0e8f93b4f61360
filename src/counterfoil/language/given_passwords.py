"""Where a password is spoken of, a word is taken for it by its looks or by its place."""

import re
from collections.abc import Iterator

from counterfoil.base.patterns import regex
from counterfoil.language.folding import before, fold
from counterfoil.language.identifiers import PASSWORD, STATE_OF_A_PASSWORD, Identifier, looks_like_a_password
from counterfoil.language.named_figures import speaks_of_money
from counterfoil.language.ordinary_words import is_common, is_ordinary
from counterfoil.language.secret_names import ENDS_A_PHRASE, is_a_name
from counterfoil.language.spelt_digits import A_SMALL_NUMBER

_WORD = regex(r"""(?<!\S)(?:["“'](?P<quoted>[^"”'\n]{3,128})["”']|\(?(?P<it>[^\s\[\]]+?))[).,;:?]*(?!\S)""")
_NO_PASSWORD = regex(
    r"\d+(?:st|nd|rd|th|[ap]m|k|fa|FA)|[$£€].*|.*@.*\.[a-z]+|\S+://.*|i(?:Phone|Pad|Mac|Cloud|OS)\d{0,2}|[A-Z]{2,4}-[A-Z\d]+"
    r"|\d+-[a-z]+"
)
# Letters of both cases, a digit and a sign. Little else is written so.
_SIGNS = "!$#&@%^"
_SURELY_A_PASSWORD = regex(rf"(?=.*[a-z])(?=.*[A-Z])(?=.*\d)(?=.*[{_SIGNS}])[^/*]{{8,}}")
_BEFORE_A_VALUE = regex(
    r"(?:[:=]| -|'s|\b(?:is|was|be|been|its|es|ist|est|è"
    r"|(?:chang|(?:re)?set|updat|pas)\w* (?:\w+ ){0,4}to|as|or"
    r"|typ(?:ed?|ing)|tried|trying|enter(?:ed|ing)?|us(?:ed?|ing)|put|chose|set|maybe|answer|name,))"
    r"(?: (?:now|just|still|actually|definitely|probably|in))? ?\Z"
)
_STATES_IT = (
    r"(?:'s|(?:(?: that)? i(?: \w+){1,5}| (?:for|on) (?:\w+ ){0,2}\w+)? (?:is|was|(?:should|might|will|used to) be"
    r"|has (?:always )?been)| es| ist| est| è| -| ?[:=])[ :]*"
    r"(?:(?:now|just|still|simply|actually|the word) )?"
)
_LONGEST_GAP = 80  # characters between the name and the password
_AFTER_A_VALUE = regex(r" (?:is|was|as|for) (?:my|the|a|mi) ")


def find_passwords(
    text: str, folded: str, names: list[tuple[re.Match[str], str]], secret_so_far: str | None
) -> Iterator[Identifier]:
    kinds = {secret_so_far, *(kind for name, kind in names if kind == PASSWORD or name.lastgroup != "hint")} - {None}
    named = [name for name, kind in names if kind == PASSWORD and name.lastgroup != "hint"]
    for word in _WORD.finditer(text) if kinds or any(map(text.count, _SIGNS)) else ():
        start, end = word.span("quoted" if word["quoted"] else "it")
        written = text[start:end]
        if len(written) > 4 and looks_like_a_password(written) and re.search(r"[^\W\d_].*[^\W\d_]", written):
            is_given = _BEFORE_A_VALUE.search(before(folded, start)) or any(n.end() == start - 1 for n, _ in names)
            is_a_lettered_code = kinds and any(map(str.isdigit, written)) and is_given
            is_doubted = (PASSWORD in kinds or is_a_lettered_code) and not is_ordinary(fold(written))
            is_doubted = is_doubted and not _is_a_product(folded, start, end, named)
            is_sure = any(map(_SURELY_A_PASSWORD.fullmatch, written.split()))  # a quoted sentence has all four too
            if (is_doubted or is_sure) and not _NO_PASSWORD.fullmatch(written):
                yield Identifier(PASSWORD, start, end)
        if (named or secret_so_far == PASSWORD) and (last := _end_of_plain_password(word, folded, named)):
            yield Identifier(PASSWORD, start, last)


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
    gaps = [folded[name.end() : start] for name in names if 0 <= start - name.end() < _LONGEST_GAP]
    is_stated = any(re.fullmatch(_STATES_IT, gap) for gap in gaps)
    if any(start < name.end() and name.start() <= end + 1 for name in names) and not is_stated:
        return None  # its name, or a word that qualifies it
    if " " in gaps and _is_a_brand(word, folded):
        return None
    is_placed = (
        {" ", ", "} & {*gaps} or _BEFORE_A_VALUE.search(before(folded, start)) or _AFTER_A_VALUE.match(folded, end)
    )
    if not (is_placed or (not names and not folded[:start] and not folded[word.end() :])):
        return None
    stop = ENDS_A_PHRASE.search(folded, end)
    phrase = list(_WORD.finditer(folded, start, stop.start() if stop else end))[:8]
    if is_stated and phrase and word.string[start : phrase[-1].end()].istitle() and word["it"] != "I":
        return max(end, phrase[-1].end("it"))  # a name, such as New York
    odd = [each for each in phrase if _is_odd(each["it"] or "")]
    if not odd or not (odd[0].start() == word.start() or (is_stated and not _is_prose(phrase, odd))):
        if not phrase or "what" in before(folded, start).split()[-5:-2]:  # "I forget what my password is now"
            return None
        if is_stated:
            return _end_of_stated_words(phrase)
        return end if _is_chosen(word, folded, names, stands_alone=len(phrase) == 1) else None
    last = odd[0]
    for each in phrase[phrase.index(last) :] if is_stated and str(last["it"]).isalpha() else ():
        if is_common(each[0]):
            break
        last = each
    return last.end("it") if last["it"] else last.end()


def _is_a_brand(word: re.Match[str], folded: str) -> bool:
    """As in "the Password Games subscription"."""
    *_, owner, name = ["", *before(word.string, word.start()).split()]
    is_titled = name.istitle() and word["it"].istitle()
    is_billed = speaks_of_money("".join(folded[word.end() :].split()[:1]))
    signs = is_titled + (owner.lower() != "my") + is_billed
    return word["it"].isalpha() and speaks_of_money(folded) and signs >= 2


def _end_of_stated_words(phrase: list[re.Match[str]]) -> int | None:
    """After "my password is", even ordinary words are it, unless they say how it fares."""
    words = [(each["it"] or "").rstrip("!") for each in phrase]
    fares = [word == "not" or STATE_OF_A_PASSWORD.fullmatch(word) for word in words]
    if len(words) <= 3 and not any(fares) and max(map(len, words)) > 3 and all(map(str.isalpha, words)):
        return phrase[-1].end("it")
    is_an_adverb = words[0].endswith("ly") and any(fares)
    is_prose = fares[0] or is_an_adverb or is_common(words[0]) or _is_a_count(words[0])
    return None if is_prose or len(words[0]) < 4 or not words[0].isalpha() else phrase[0].end("it")


def _is_chosen(word: re.Match[str], folded: str, names: list[re.Match[str]], *, stands_alone: bool) -> bool:
    """As in "I changed it to summer" and "I use summer as my password"."""
    it, lead = fold(word["it"]), f" {before(folded, word.start())}"
    if len(it) < 4 or not it.isalpha() or is_common(it) or STATE_OF_A_PASSWORD.fullmatch(it) or is_a_name(it):
        return False
    gaps = tuple(folded[word.end() : name.end()] for name in names if 0 < name.start() - word.end() < 16)
    links = (" as my ", " as the ", " is my ", " was my ", " a good ", *[" for my "] * lead.endswith(" i use "))
    if any(gap.startswith(links) for gap in gaps):
        return not lead.endswith((" the ", " my ", " only "))
    is_changed = lead.endswith((" to ", " as ")) and any(verb in lead for verb in (" chang", "set ", " updat"))
    is_a_second_guess = lead.endswith(" or ") and lead.split()[-3:-2] in (["is"], ["was"])
    return stands_alone and (
        is_changed or is_a_second_guess or lead.endswith((" it's ", " its ", " it is ", " it was "))
    )


def _is_odd(folded: str) -> bool:
    is_a_word = re.search(r"[a-z]{2}", folded) and len(folded) > 2 and not _NO_PASSWORD.fullmatch(folded)
    return bool(is_a_word) and not all(map(_is_talk, folded.rstrip("!").split("/")))


def _is_talk(folded: str) -> bool:
    return is_ordinary(folded) or _is_a_count(folded) or is_a_name(folded)


def _is_a_count(folded: str) -> bool:
    return folded.isalpha() and bool(re.fullmatch(A_SMALL_NUMBER, folded))


def _is_prose(phrase: list[re.Match[str]], odd: list[re.Match[str]]) -> bool:
    """ "My password is not syncing" is, and "my password is green apple tree" is not."""
    return any(is_common(each[0]) and each[0] != "i" for each in phrase[: phrase.index(odd[0])])
