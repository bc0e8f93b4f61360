from hashlib import pbkdf2_hmac
from secrets import token_hex


def solve(seed: str, tries: int, **_: object) -> str:
    """As docs/api.md tells a client to."""
    while True:
        answer = token_hex()
        if int.from_bytes(pbkdf2_hmac("sha256", answer.encode(), seed.encode(), 2000)[:4], "big") * tries < 2**32:
            return answer
