"""Which screen to go to for a task, among Counterfoil's own and those of the bank's portal."""

import json
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from importlib.resources import files
from math import log

from pydantic import TypeAdapter, ValidationError

from counterfoil.assistant.slots.tokens import keys_of
from counterfoil.base.clock import Clock
from counterfoil.identity.bank_settings import PortalScreen
from counterfoil.identity.permissions import Permission
from counterfoil.identity.scope import Scope
from counterfoil.language.encoders import Encoders, Vectors
from counterfoil.language.stems import stem
from counterfoil.remote.breaker import Breaker
from counterfoil.remote.http import fetch
from counterfoil.remote.links import BadReply, NoReply

_FRESH_FOR = timedelta(minutes=10)
_TIMEOUT_SECONDS = 3
_LARGEST_MENU = 1_000_000
_GOOD_FIT = 0.55
_CHAT_HANDICAP = 0.15  # somebody who asks where would rather have a screen
_NEARLY_AS_GOOD = 0.08
_MOST = 3
_SMALL_WORDS = {"the", "and", "for", "can", "where"}

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Screen:
    menu: tuple[str, ...]
    url: str
    purpose: str

    @property
    def text(self) -> str:
        return f"{', '.join(self.menu)}. {self.purpose}"


@dataclass(slots=True)
class _Menu:
    breaker: Breaker
    screens: tuple[PortalScreen, ...] = ()
    fetched_at: datetime | None = None


class Screens:
    def __init__(self, encoders: Encoders, clock: Clock, tasks: Sequence[tuple[Permission, str]] = ()) -> None:
        """`tasks` are what can be done by asking in the chat, each with the permission that it needs."""
        self._encoders = encoders
        self._clock = clock
        own = json.loads(files("counterfoil").joinpath("screens.json").read_text(encoding="utf-8"))
        self._own = [(Permission(s["permission"]), Screen(tuple(s["menu"]), s["path"], s["purpose"])) for s in own]
        chat = next(screen for _, screen in self._own if screen.url == "/")
        self._own += [(permission, Screen(chat.menu, chat.url, task)) for permission, task in tasks]
        self._menus: dict[str, _Menu] = {}
        self._vectors = lru_cache(maxsize=64)(self._embed)

    def find(self, scope: Scope, task: str) -> list[Screen]:
        """The best screens that the caller may open, or none if none fits."""
        screens = [screen for permission, screen in self._own if scope.can(permission)]
        screens += [Screen(s.menu, s.url, s.purpose) for s in self._portal(scope) if scope.role in s.roles]
        texts, languages = tuple(screen.text for screen in screens), scope.bank.settings.languages
        cosines = self._vectors(texts, languages) @ self._embed((task,), languages)[0]
        scores = [float(cosine) + words / 2 for cosine, words in zip(cosines, _overlaps(task, texts), strict=True)]
        scores = [score - _CHAT_HANDICAP * (screen.url == "/") for score, screen in zip(scores, screens, strict=True)]
        least = max(_GOOD_FIT, max(scores) - _NEARLY_AS_GOOD)
        best: dict[str, Screen] = {}
        for score, screen in sorted(zip(scores, screens, strict=True), key=lambda scored: -scored[0]):
            if score >= least:
                best.setdefault(screen.url, screen)
        return list(best.values())[:_MOST]

    def misses_portal(self, scope: Scope) -> bool:
        """Whether the portal's menu could not be fetched at the last try."""
        menu = self._menus.get(scope.bank.settings.portal_menu_url or "")
        return menu is not None and menu.breaker.is_resting

    def _embed(self, texts: tuple[str, ...], languages: tuple[str, ...]) -> Vectors:
        return self._encoders.embedder(languages).embed(list(texts))

    def _portal(self, scope: Scope) -> tuple[PortalScreen, ...]:
        settings, now = scope.bank.settings, self._clock.now()
        if not (url := settings.portal_menu_url):
            return settings.portal_menu
        menu = self._menus.setdefault(url, _Menu(Breaker(self._clock, first_rest=60)))
        is_fresh = menu.fetched_at is not None and now - menu.fetched_at < _FRESH_FOR
        if not (is_fresh or menu.breaker.is_resting):
            try:
                menu.screens, menu.fetched_at = _fetch(url), now
            except (NoReply, BadReply, ValidationError) as error:
                _log.warning("The portal's menu of %s can't be read (%s).", scope.bank.id, type(error).__name__)
                menu.breaker.failed()
        return settings.portal_menu + menu.screens


def _overlaps(query: str, texts: Sequence[str]) -> list[float]:
    """How much of the query each text has, from 0 to 1. A word counts for more the fewer texts have it."""
    asked, *stems = ({stem(key) for key in keys_of(text) if len(key) > 2} - _SMALL_WORDS for text in (query, *texts))
    weights = {word: log(1 + len(texts) / max(sum(word in each for each in stems), 1)) for word in asked}
    return [sum(weights[word] for word in asked & each) / (sum(weights.values()) or 1) for each in stems]


def _fetch(url: str) -> tuple[PortalScreen, ...]:
    answer = fetch("GET", url, seconds=_TIMEOUT_SECONDS, largest=_LARGEST_MENU, is_public=True)
    if not answer.is_success:
        raise BadReply(f"it answered HTTP {answer.status}")
    return TypeAdapter(tuple[PortalScreen, ...]).validate_json(answer.body)
