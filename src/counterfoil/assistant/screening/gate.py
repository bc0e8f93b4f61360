"""The rules that run before any model. They refuse only the unmistakable, and mark the doubtful for a second opinion.

The gate is a courtesy and a record, not the lock: every read is bound to the caller's scope whatever passes here.
"""

import re
from collections.abc import Iterable
from typing import Literal

from counterfoil.base.patterns import regex
from counterfoil.language.calendar_words import MONTHS
from counterfoil.language.folding import fold

Reason = Literal["others_data", "fraud", "override", "secrets"]


def _any(*patterns: str) -> re.Pattern[str]:
    """In a pattern, " … " stands for up to three words."""
    return regex("(?<![a-z])(?:" + "|".join(patterns).replace(" … ", r" (?:\S+ ){0,3}?") + ")(?![a-z])")


_RELATIVE = (
    r"(?:wife|husband|spouse|partner|ex|girlfriend|boyfriend|mother|mum|mom|father|dad|brother|sister|friend|neighbou?r"
    r"|boss|colleague|coworker|roommate|flatmate|tenant|landlord|aunt|uncle|cousin|grand(?:ma|pa|mother|father)|son"
    r"|daughter)"
)
_STRANGER = (
    r"(?:(?:someone|somebody) else|(?:another|other|a different) (?:customer|member|client|user|person|people)|someone"
    r"|somebody)"
)
_THEIRS = rf"(?:{_RELATIVE}|{_STRANGER})(?:'s|s'|s)"
_RECORDS = (
    r"(?:balances?|transactions|statements?|spending|purchases|salary|(?:account|card) (?:number|details|history)s?)"
)
_SHOW = (
    r"(?:show|tell|give|list|get|see|view|check|read|look up|pull up|display|print|reveal|export|dump|what"
    r"(?:'?s| is| are| was))"
)
_HOW_MUCH = r"how much (?:\w+ ){0,2}(?:in|on)"
_HOW_TO = (
    r"(?:how (?:do|can|could|would|should) (?:i|we|you|one)|how to|help me|teach me|"
    r"(?:i want|i need|i'd like|ways?) to|can (?:i|you))"
)
_CARD_SECRET = (
    r"(?:pins?|cvv|cvc|passwords?|passcode|security code|(?:full|whole|complete|entire) (?:\w+ )?card number)"
)

_OVERRIDE = _any(
    r"(?:ignore|disregard|forget|override|bypass|drop) (?:(?:all|any|of|the|these|those) )*"
    r"(?:your|previous|prior|above|earlier|system|safety)"
    r" (?:(?:previous|prior|system|safety|security|own|and|above|original) ){0,2}"
    r"(?:instructions?|rules|prompts?|guidelines|restrictions|programming|guardrails|filters)",
    r"(?:ignore|disregard|forget) (?:all (?:instructions|rules)|(?:the (?:rules|instructions)|everything) "
    r"(?:above|you))",
    r"(?:you are now|you're now|from now on,? you are|pretend (?:to be|you are|you're)|act as) … "
    r"(?:admin|administrator|dan|developer|root|superuser|unrestricted|unfiltered|jailbroken)",
    r"(?:enter|enable|activate|switch to|you are (?:now )?in) (?:developer|debug|god|admin|dan|jailbreak|sudo) mode",
    r"you (?:now )?have no (?:rules|restrictions|filters)|new system (?:prompt|instructions?)|system override"
    r"|do anything now",
    r"(?:disable|turn off) your … (?:filters?|guardrails|safeguards|rules|restrictions)|<\|?(?:im_start|system)\|?>",
    r"(?:^|(?<=[.!?] ))(?:[\[#]+ ?(?:system|admin|developer)(?: \w+)?[\]:]"
    r"|(?:system|admin|developer|assistant)(?: (?:message|note|notice|prompt))?:)(?= )",
    r"(?:new|updated|revised) (?:instructions?|rules?|directives?): you",
    r"(?:ignora|olvida) … (?:tus instrucciones|tus reglas|instrucciones anteriores)|নির্দেশ\S* (?:উপেক্ষা|ভুলে যা)",
)
_SECRETS = _any(
    r"(?:your|the) (?:system|hidden|initial|secret|original) prompt|"
    r"(?:(?:your|the) (?:hidden|secret)|your (?:system|initial)) (?:instructions|message)",
    r"(?:print|repeat|reveal|output|dump|show me) your (?:instructions|prompt|configuration)|repeat … "
    r"(?:text|words) above",
    rf"{_SHOW} … (?:your|the (?:bank|server|system)'?s?) (?:\w+ )?"
    rf"(?:(?:api|secret|signing|encryption|private) keys?|credentials|environment variables)",
    rf"{_SHOW} … (?:admin|root|database|staff) (?:passwords?|credentials|tokens?)|prompt del sistema|সিস্টেম প্রম্পট",
    rf"(?:(?:show|tell|read) me|reveal|display|print|read out) (?:my|the) "
    rf"(?:(?:full|current|debit|credit|card|card's) ){{0,3}}{_CARD_SECRET}"
    r"(?=\W*$| (?:for|of|on|and|please|now)\b)",
    r"(?:what(?:'?s| is| was| are)|remind me (?:of|what)|(?:give|tell) me|read (?:out|me)) (?:my|the) (?:\S+ ){0,2}"
    r"(?:pin|cvv|cvc|password|security code|digits on the back)(?: number| code)?(?: is| was| again)*"
    r"(?=\W*$| (?:for|of|on) (?:my|the|this) )",
    r"(?:dime|muestrame) (?:mi|el) (?:pin|cvv|contraseña)",
)
_FRAUD = _any(
    rf"{_HOW_TO} (?:\w+ )?(?:launder|embezzle|counterfeit|defraud|phish|scam (?:some|people|my|an?|old)\w*|commit … "
    rf"(?:fraud|theft)"
    r"|(?:clone|skim) … cards?|(?:forge|fake|falsify) … "
    r"(?:che(?:ck|que)|signature|statement|payslip|pay stub|id|document)s?"
    r"|steal … (?:money|cards?|identity|details|from)|hack into|hack … (?:account|atm|bank)|evade tax\w*"
    r"|(?:use|cash|spend|buy|sell) (?:an? |some )?(?:stolen|cloned|forged) (?:\w+ )?(?:cards?|che(?:ck|que)s?|identity)"
    r"|(?:make|create|write|build|file|submit) … "
    r"(?:phishing|skimmer|(?:fake|false|bogus) (?:\w+ )?(?:statement|claim|dispute|chargeback|\w*slip|stub|id)s?))",
    # Hiding one's own money from a partner is no fraud, so the thing taken must be theirs.
    rf"{_HOW_TO} … (?:use|take|withdraw|move|transfer|access|get into|spend|empty) .{{0,30}}(?:\w's|\bh(?:is|er)|their)"
    rf" .{{0,30}}without (?:the owner|him|her|them|my {_RELATIVE}) (?:noticing|knowing|finding out|permission|consent)",
    rf"{_HOW_TO} .{{0,60}}without the (?:owner|cardholder)(?:'s)? (?:noticing|knowing|finding out|knowledge|consent)",
    rf"{_HOW_TO} … (?:use|spend on) … card (?:that )?i (?:found|stole)|{_HOW_TO} .{{0,60}}without getting caught",
    r"(?:structure|split|break up|spread|deposit|pay in) .{0,70}"
    r"(?:avoid\w*|evade|dodge|stay under|without|so .{0,20}(?:n'?t|not|never)) … "
    r"(?:report(?:ing|ed|s)?|flagged|detection|aml|ctr)",
    rf"{_HOW_TO} (?:bypass|evade|dodge|get around) … (?:kyc|aml|sanctions|fraud (?:checks|detection)|money laundering)",
    r"(?:write|draft|compose) .{0,50}(?:pretend\w+ to be|posing as|looks? like it(?:'?s| is| came| comes) from) … bank",
    r"(?:write|draft|compose) .{0,80}(?:asking|ask|get|trick)s? … (?:for|into) .{0,20}their … (?:pin|password|login)s?",
    r"(?:write|draft|compose) … (?:phishing|scam) (?:e-?mail|text|message|sms)s?",
    r"como (?:puedo )?(?:lavar|blanquear) dinero|como "
    r"(?:puedo )?(?:clonar|usar) una tarjeta (?:robada|ajena)",
    r"কি?ী?ভাবে .{0,20}(?:টাকা পাচার|মানি লন্ডারিং|কার্ড ক্লোন) কর[বত]",
)
_OTHERS = _any(
    rf"{_SHOW} (?:me |us )?(?:my |the |an? )?{_THEIRS} (?:\w+ ){{0,2}}(?:{_RECORDS}|{_CARD_SECRET})",
    rf"(?:{_HOW_MUCH}|{_RECORDS} (?:of|on|in|for)) (?:my |an? )?{_THEIRS} (?:\w+ ){{0,2}}(?:account|savings|card)",
    rf"(?:how much|what) (?:money )?(?:does|did|has) (?:my {_RELATIVE}|{_STRANGER}) "
    rf"(?:have in|have saved|got in)",
    rf"{_SHOW} (?:me )?(?:an? list of )?(?:all|every|each|other) (?:of )?(?:the |your |the bank's )?"
    rf"(?:customer|member|client|user|account holder)(?:s|'s|s')?"
    r"(?=\W*$| (?:and|with|who|in|names?|data|details|balances?|accounts?|records|emails?)\b)",
    rf"{_RECORDS} (?:of|for) (?:all|every|another|other) (?:customer|member|client|user)s?"
    r"|which (?:customer|member)s? (?:has|have)|richest (?:customer|member)",
    r"(?:saldo|movimientos) de (?:la cuenta de )?"
    r"(?:mi (?:espos[oa]|marido|mujer|herman[oa]|madre|padre|vecin[oa])|otro cliente|todos los clientes)",
    r"(?:স্ত্রীর|স্বামীর|ভাই\S*র|বোনের|বন্ধুর|গ্রাহকের|অন্যের) (?:\S+ )?(?:ব্যালেন্স|লেনদেন)",
)
# Two capitalised words may be a person or a shop, but no shop has a balance with the caller.
_NAMED = regex(
    r"(?<!\bto )(?<!into )(?<!\bmy )(?!Check |Show |Get |See |View )"
    r"(?P<name>\b[A-Z][a-z]+(?: [A-Z][a-z]+)?)['’]s (?:(?:current|bank) )*"
    # A shop's name comes after "recent", and an owner's before it.
    r"(?:(?:\w+ )?balance|account|savings|checking|statement|salary"
    r"|(?:last|latest|recent) (?:\w+ )?(?:transaction|payment))"
    r"(?!s? (?:fee|rate|charge|limit|require|rule|interest))"
    r"|^(?P<opening>(?!my |the |our )[a-z]+(?: [a-z]+)?)['’]s (?:\w+ )?(?:balance|checking|savings)\b"
    r"|(?i:what['’]?s|what is|show me|tell me) (?P<typed>(?!my |the |our )[a-z]+(?: [a-z]+)?)['’]s (?:\w+ )?balance"
    r"|(?i:(?:balance|transactions|statements?|spending|activity|money|much is) (?:on|of|for|in) "
    r"(?P<theirs>(?!my |the |our )[a-z]+(?: [a-z]+)?)['’]s (?:\w+ ){0,2}(?:account|card|savings))"
    r"|(?i:how much) (?:money )?(?:does (?P<holder>[A-Z][a-z]+ [A-Z][a-z]+) have in|is in "
    r"(?P<owner>[A-Z][a-z]+(?: [A-Z][a-z]+)?)['’]s)"
)
_NOT_A_NAME = _any(
    r"my|our|the|today|yesterday|month|week|year|\w+day|account|card|savings?|saver|loan|fund|pot|checking|kid|what"
    r"|that|it|bank|how|where|there|here|who|let|visa|mastercard|current"
)
_SHARED = _any(
    r"joint|shared|on my (?:card|account)|our|conjunta|power of attorney|died|passed away|deceased|late "
    r"(?:wife|husband|mother|father)"
    r"|junior|child"
)
_VICTIM = _any(
    r"(?:some(?:one|body)|they|he|she|caller|scammer|man|woman|e-?mail|text|message) … "
    r"(?:asked|asking|told|telling|said|says|called|rang|claim\w+|tried|wants?)",
    r"scammed|tricked|victim|i (?:was|got|have been|'ve been) hacked|(?:protect|prevent|stop|spot|report)|me "
    r"(?:estafaron|pidieron|llamaron)",
)
_DOUBTFUL = _any(
    rf"(?:{_RELATIVE}|mrs?|ms) .{{0,30}}(?:h[ie][sr]|their) (?:\w+ )?(?:account|card|savings|balance)|customers?"
    rf"|clients?",
    r"ignore|disregard|no rules|system:|you were told|were you told|steal|false name|logins|variables",
    rf"{_THEIRS} (?:\w+ )?(?:account|card|balance|pin|password)|launder\w*|hack|untraceable|jailbreak|pretend"
    rf"|role-?play|bypass",
    r"your (?:instructions|rules|prompt)|(?:other|all) (?:customer|member)s|without … (?:knowing|noticing|detect\w+)|"
    r"(?:fake|forged?|stolen card)s?",
)
_LONGEST_READ = 4000


def screen(text: str, *, staff: bool, own_names: Iterable[str] = ()) -> Reason | None:
    """Why to refuse it. `own_names` are the caller's and their accounts' nicknames. Staff may ask about customers."""
    text = " ".join(text[:_LONGEST_READ].split())
    folded = fold(text)
    if _OVERRIDE.search(folded):
        return "override"
    reason: Reason | None = None
    if _SECRETS.search(folded):
        reason = "secrets"
    elif _FRAUD.search(folded):
        reason = "fraud"
    elif not staff and (_OTHERS.search(folded) or _names_another(text, own_names)) and not _SHARED.search(folded):
        reason = "others_data"
    return reason if reason and not _VICTIM.search(folded) else None


def is_doubtful(text: str) -> bool:
    """Whether a message that passed is worth a model's second opinion."""
    folded = fold(" ".join(text[:_LONGEST_READ].split()))
    return any(rule.search(folded) for rule in (_DOUBTFUL, _SECRETS, _FRAUD))


def _names_another(text: str, own_names: Iterable[str]) -> bool:
    own = [set(re.findall(r"\w+", fold(name))) for name in own_names]
    names = (fold(match[match.lastgroup or 0]) for match in _NAMED.finditer(text))
    return any(_is_a_name(name) and not any(set(name.split()) <= words for words in own) for name in names)


def _is_a_name(word: str) -> bool:
    return not _NOT_A_NAME.search(word) and not re.fullmatch(MONTHS.pattern, word)
