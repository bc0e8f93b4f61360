"""The values that a setting may take. Each refusal says what would do instead."""

import re
from collections.abc import Callable
from typing import Annotated, Literal
from urllib.parse import SplitResult, urlsplit
from zoneinfo import ZoneInfo, available_timezones

from babel import Locale, UnknownLocaleError
from babel.numbers import is_currency
from pydantic import AfterValidator, ValidationInfo
from pydantic_core import PydanticCustomError

from counterfoil.language.spelling import closest
from counterfoil.remote.tls import is_secure

STORED = "stored"
"""The context in which settings that come from the database are read."""


def refuse(message: str) -> PydanticCustomError:
    """Unlike a ValueError, this reaches the user with no prefix."""
    return PydanticCustomError("setting", "{message}", {"message": message})


def _matching(pattern: str, complaint: str) -> Callable[[str], str]:
    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise refuse(f"{text!r} {complaint}")
        return text

    return check


def _currency(code: str) -> str:
    if not is_currency(code.upper()):
        raise refuse(f"{code!r} is not a currency. Use its three-letter ISO code, like USD.")
    return code.upper()


def _locale(name: str) -> str:
    try:
        return str(Locale.parse(name.replace("-", "_")))
    except (UnknownLocaleError, ValueError):
        raise refuse(f"{name!r} is not a locale. Write a language and a country, like en_GB.") from None


def _language(code: str) -> str:
    if not (code.isascii() and code.isalpha() and code.lower() in Locale("en").languages):
        raise refuse(f"{code!r} is not a language. Use its ISO code with no country, like en or es.")
    return code.lower()


def _timezone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        example = closest(name, sorted(available_timezones()), in_part=True) or "Europe/London"
        raise refuse(f"{name!r} is not a time zone. Use its IANA name, like {example}.") from None
    return name


def _holidays(place: str) -> str:
    from holidays import country_holidays

    if place == "none":
        return place
    country, _, region = place.upper().partition("-")
    try:
        regions = country_holidays(country).subdivisions if re.fullmatch("[A-Z]{2}", country) else None
    except NotImplementedError:
        regions = None
    if regions is None:
        raise refuse(f'No holidays are known for {place!r}. Give an ISO code, like US or GB-SCT, or "none".')
    if region and region not in regions:
        raise refuse(f"{country} has no region {region!r}. It has: {', '.join(regions) or 'none'}.")
    return place.upper()


def _hours(text: str) -> str:
    found = re.fullmatch(r"\s*([01]?\d|2[0-3]):([0-5]\d)\s*[-–]\s*([01]?\d|2[0-3]):([0-5]\d)\s*", text)
    hours = "{:0>2}:{}-{:0>2}:{}".format(*found.groups()) if found else ""
    if hours[:5] >= hours[6:]:
        raise refuse(f'{text!r} is not an opening time and a later closing time. Write it like "09:00-17:30".')
    return hours


def _split(url: str) -> SplitResult | None:
    try:
        parts = urlsplit(url)
        is_web = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        return None
    return parts if is_web and url.isprintable() and " " not in url else None


def _url(url: str) -> str:
    if not _split(url):
        raise refuse(f"{url!r} is not a URL. It must start with https:// or http://.")
    return url


def require_secure(url: str, info: ValidationInfo) -> str:
    """A stored bank must still open, so there it is each call that is refused."""
    if info.context != STORED and not (_split(url) and is_secure(url)):
        raise refuse(f"{url!r} must be an https:// URL. Plain http:// is for localhost only.")
    return url


def _origin(url: str) -> str:
    """As a browser writes it, since the two are compared as text."""
    parts = _split(url)
    if not parts or not re.fullmatch(r"https?://([a-z0-9._-]+|\[[0-9a-f:]+\])(:\d+)?/?", url.lower()):
        raise refuse(
            f"{url!r} is not an origin. Give a scheme and a host with no path or *, like https://bank.example."
        )
    default_port = ":443" if parts.scheme == "https" else ":80"
    return url.lower().removesuffix("/").removesuffix(default_port)


def _pilot_member(member: str) -> str:
    return member.strip().lower() if "@" in member else member.strip()


Name = Annotated[str, AfterValidator(_matching(r"\s*\S.{0,99}", "is not a name. Give 1 to 100 characters."))]
Colour = Annotated[str, AfterValidator(_matching("#([0-9a-fA-F]{3}){1,2}", "is not a colour. Write it like #14532d."))]
Email = Annotated[str, AfterValidator(_matching(r"[^@\s]+@[^@\s]+", "is not an e-mail address."))]
VariableName = Annotated[
    str,
    AfterValidator(_matching("[A-Z_][A-Z0-9_]*", "is not the name of an environment variable, like OIDC_SECRET.")),
]
Currency = Annotated[str, AfterValidator(_currency)]
LocaleName = Annotated[str, AfterValidator(_locale)]
Language = Annotated[str, AfterValidator(_language)]
Holidays = Annotated[str, AfterValidator(_holidays)]
Hours = Annotated[str, AfterValidator(_hours)]
Weekday = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
TimeZone = Annotated[str, AfterValidator(_timezone)]
Url = Annotated[str, AfterValidator(_url)]
SecureUrl = Annotated[str, AfterValidator(require_secure)]
Origin = Annotated[str, AfterValidator(_origin)]
PilotMember = Annotated[str, AfterValidator(_pilot_member)]
