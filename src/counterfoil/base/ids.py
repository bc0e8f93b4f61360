import secrets

# No vowels and no look-alikes, so an id spells no word and survives being read out.
_ALPHABET = "bcdfghjkmnpqrstvwxz"


def new_id(prefix: str) -> str:
    """An unguessable id. It has no digits, so masking never mistakes it for an account or a phone."""
    return f"{prefix}_{_letters(24)}"


def new_reference() -> str:
    """A short code that a customer can read out, such as `KTXB-MQRD`."""
    return f"{_letters(4)}-{_letters(4)}".upper()


def _letters(count: int) -> str:
    number = secrets.randbelow(len(_ALPHABET) ** count)
    return "".join(_ALPHABET[number // len(_ALPHABET) ** place % len(_ALPHABET)] for place in range(count))
