"""A long number is taken for an account's, unless the words right beside it call it an amount or a reference."""

import re

from counterfoil.base.patterns import regex
from counterfoil.language.currencies import CODES, WORDS
from counterfoil.language.folding import END, START, before

AMOUNTS = (
    r"amount|sum|total|figure|price|cost|value|income|salary|revenue|turnover|profit|budget|goal|proceeds|inheritance"
    r"|bonus|payout|payoff|principal|fee|rent|emi"
)
MOVEMENTS = r"payment|transfer|wire|deposit|withdrawal|charge|purchase|refund|bill"
_MONEY = regex(
    rf"{START}(?:{AMOUNTS}|{MOVEMENTS}|money|cash|fund|balance|limit|loan|subscription|refunded|(?:how|too) much"
    r"|pay(?:ing)?|paid|spen[dt]|move|transferr\w+|withdr[ae]w\w*|deposited|charged|debited|credited|bought|buy"
    r"|top up|t(?:ake|ook|aking) out|(?:from|into|left) (?:my )?account|saving|checking"
    rf"|(?<=\d )(?:{WORDS})|(?:{WORDS}|{CODES}|send(?:ing)?|(?<!n't )(?<!nt )(?<!not )take|took|gets?|got|needs?|want"
    r"|up to|beyond|receive|put|asked for"
    r"|g[ai]ve|kept|held|ate|retained|swallowed)(?=(?: (?:out|me|the|about|around))* \d))"
    rf"s?{END}"
)
_PAPERS = (
    r"invoice|receipt|ticket|complaint|dispute|booking|reservation|confirmation|application|transaction|txn|tracking"
    r"|trace|serial|batch|error|terminal"
)
_NUMBER = r"(?:number|num|no\.?|id|ref(?:erence)?|#)"
REFERENCES = (
    rf"(?:{_PAPERS}|{MOVEMENTS}|case|order|claim|ref(?:erence)?|che(?:ck|que)|policy|quote|request|po),? ?{_NUMBER}"
)

_WHICH = r"(?: (?:for|on|of|in|from) (?:the|my|our|this|that|your) \w+| (?:that )?(?:i|you|they) \w+(?: \w+)?| field)?"
_IS = rf"(?:'s|{_WHICH} (?:is|was|(?:should|will|would) be|says|said|reads|show(?:s|ed|ing)?(?: as)?))"
_BILLED = r"charged|billed|refunded|paid|quoted"
_BEFORE_AN_AMOUNT = regex(
    rf"{START}(?:(?:{AMOUNTS}|balance|limit)(?: due| shown| owed)?{_IS}|(?:{AMOUNTS}) ?[:=]"
    rf"|(?:amount|sum|total|price)(?: of| c[ao]mes? to)?|(?:{MOVEMENTS}|loan|mortgage|income|salary) of"
    rf"|(?<!direct )(?:{MOVEMENTS}) was"
    rf"|(?:an?|my|our) (?:\w+ )?(?:{AMOUNTS}|balance|limit|credit|debit) of"  # "the balance of" leads to an account
    r"|(?:a (?:loan|mortgage|wire|che(?:ck|que))|(?:loan|mortgage|wire|che(?:ck|que)|invoice) (?:is|was)) for"
    r"|(?:borrow|withdr[ae]w|spen[dt]|invest|earn|(?<!direct )deposit|convert|cost|total+|owe|deduct|inherit)"
    rf"(?:e?[sd]|ing)?|won|worth|(?:was|were|been|got) (?:{_BILLED})|(?:{_BILLED}|len[dt]|owes?) (?:me|us)"
    r"|(?:sold|sell(?:ing)?|bought|buy(?:ing)?) (?:it|(?:the|an?|my|our) \w+) for"
    rf"|(?:more|less) than|over|above|below|at (?:least|most)|up to|make it|{CODES})"
    r"(?: (?:now|only|just|about|around|roughly|exactly|nearly|almost))? ?\Z"
)
# With # for the number. One can also pay an account, or send it something.
_AROUND_AN_AMOUNT = regex(
    rf"{START}(?:(?:move|transfer|sen[dt]|wire|pay|put|receive|take|took)(?:r?e?d|r?ing)? # "
    rf"(?:from|to|into|out|off|over|across|abroad|overseas)|(?:move|transfer|wire|send) #(?:[.?!]*$| today| please)"
    rf"|(?:have|got|keep|hold) # in|an? # (?:{MOVEMENTS}|loan|mortgage|che(?:ck|que)|{AMOUNTS}))(?![a-z])"
)
_AFTER_AN_AMOUNT = regex(
    rf" (?:{WORDS}|{CODES}|won|in cash|(?:is |was )?(?:too (?:much|high|large)|enough)|(?:a|per) (?:year|month)"
    rf"|(?:is|was|as|for|in) (?:the|my|an?|our) (?:\w+ )?(?:{AMOUNTS})"
    rf"|as (?:the|my|a) (?:\w+ )?(?:balance|limit|{MOVEMENTS}))"
    rf"{END}(?! acc)"
)
# "For reference" and "in that case" name nothing.
_BEFORE_A_REFERENCE = regex(
    rf"{START}(?:(?:{REFERENCES}|(?<!for )(?<!for your )ref(?:erence)?){_IS}?|{_PAPERS}"
    r"|cheque|(?:has|did|my|the|was|is) check"  # not the verb, which an account may follow
    r"|(?<!in )(?<!in that )(?<!in this )(?<!in any )(?<!in which )(?:case|order|claim))[ :#=]*\Z"
)
_AFTER_A_REFERENCE = regex(rf" (?:is|was|as) (?:the|my|an?|our) (?:{REFERENCES}|ref(?:erence)?){END}")
# "My loan reference" is the loan's number.
_A_HOLDING = regex(r"\b(?:acc\w*|a/c|card|loan|mortgage|savings|checking|customer|client|member\w*|tax\w*)\b")
# In "the account for my salary is", the salary only says which account.
_SAYS_WHICH = regex(r"\b(?:acc\w*|card|phone|number|ssn) (?:for|on|of|in|with|that|where|i) (?:\w+ ){0,3}\Z")
# People also give their phone's or their card's number as a reference.
_A_REFERENCE = regex(r"(?!0(?:-?\d){9}|(?:1-)?\d{3}-\d{3}-\d{4}$|[2-6](?:[/-]?\d){11})\d+(?:[/-]\d+){0,2}")


def is_round(digits: str) -> bool:
    """Most sums are, and few secrets."""
    return digits[0] != "0" and digits.endswith(("00", "50", "99")) and len(set(digits)) > 1


def speaks_of_money(folded: str) -> bool:
    return bool(_MONEY.search(folded))


def is_named_a_figure(number: re.Match[str], *, follows_a_cue: bool) -> bool:
    """`follows_a_cue`: it was just called an account, a card or a phone, so what comes after can't clear it."""
    lead, rest = before(number.string, number.start(), 64), number.string[number.end() :][:64]
    if re.fullmatch(r"[1-9]\d{7,8}", number[0]):
        around = _AROUND_AN_AMOUNT.search(f"{lead.replace('#', '-')}#{rest.replace('#', '-')}")
        if around or _named_by(_BEFORE_AN_AMOUNT, lead):
            return True
        if not follows_a_cue and (number[0].endswith("0000") or _AFTER_AN_AMOUNT.match(rest)):
            return True
    is_called_so = is_called_a_reference(lead, rest) and not (follows_a_cue and _AFTER_A_REFERENCE.match(rest))
    return is_called_so and bool(_A_REFERENCE.fullmatch(number[0]))


def is_called_a_reference(lead: str, rest: str) -> bool:
    if _AFTER_A_REFERENCE.match(rest):
        return True
    named = _named_by(_BEFORE_A_REFERENCE, lead)
    if not named or rest.startswith(" is my "):
        return False
    return not _A_HOLDING.search(" ".join([*lead[: named.start()].split()[-1:], named[0]]))


def _named_by(names: re.Pattern[str], lead: str) -> re.Match[str] | None:
    named = names.search(lead)
    return None if named and _SAYS_WHICH.search(lead, 0, named.start()) else named
