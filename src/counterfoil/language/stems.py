"""English words without their endings."""

import re
from functools import lru_cache

import Stemmer

from counterfoil.base.patterns import regex

_BRITISH_ENDING = regex(r"(?<=\w{3}[^aeiou])is(?=(?:e|ed|es|ing|ation)$)")
# The stemmer would make one word of "checking" and "check", and of "international" and "internal".
_OWN_STEMS = {
    "checking": "checking", "international": "international", "internationally": "international",
    "cheque": "check", "cheques": "check", "withdrawal": "withdraw", "withdrawals": "withdraw",
    "personal": "personal", "paid": "pay", "acct": "account", "accounting": "accounting", "marketing": "marketing",
}  # fmt: skip


@lru_cache(65536)
def stem(word: str) -> str:
    if word[:1].isdigit():
        return re.sub(r"\.00$|,", "", word)
    # A stemmer must not be shared by threads, and making one costs a microsecond.
    return _OWN_STEMS.get(word) or str(Stemmer.Stemmer("english", 0).stemWord(_BRITISH_ENDING.sub("iz", word)))
