"""The small neural models behind search and understanding. They run in int8 on the CPU, without torch."""

from collections.abc import Sequence
from contextlib import suppress
from threading import Lock, Thread

from counterfoil.base.errors import CounterfoilError
from counterfoil.base.settings import Settings
from counterfoil.language.encoders.networks import Embedder, Reranker, Vectors
from counterfoil.language.encoders.store import ModelStore

__all__ = ["Embedder", "Encoders", "Reranker", "Vectors"]


class Encoders:
    """Loads each model on first use, once, whichever thread asks."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._store = ModelStore.for_settings(settings)
        self._embedders: dict[str, Embedder] = {}
        self._reranker: Reranker | None = None
        self._loading = Lock()

    def load_ahead(self) -> None:
        """Starts on the English models that are at hand. That is native work, so the rest of a start goes on beside."""

        def load() -> None:
            with suppress(CounterfoilError):  # whoever needs the model meets the same error
                if self._store.holds(self._settings.embedder):
                    self.embedder().embed(["hello"])  # a first run is several times slower
                if self._store.holds(self._settings.reranker):
                    self.reranker().score([("hello", "hello")])

        Thread(target=load, name="loading models").start()

    def embedder_name(self, languages: Sequence[str] = ("en",)) -> str:
        """The model that the settings name for these languages."""
        english_only = all(language.replace("_", "-").partition("-")[0].lower() == "en" for language in languages)
        return self._settings.embedder if english_only else self._settings.multilingual_embedder

    def embedder(self, languages: Sequence[str] = ("en",)) -> Embedder:
        name = self.embedder_name(languages)
        if name not in self._embedders:
            with self._loading:
                if name not in self._embedders:
                    self._embedders[name] = Embedder(name, self._store.folder_of(name))
        return self._embedders[name]

    def reranker(self) -> Reranker:
        if self._reranker is None:
            with self._loading:
                if self._reranker is None:
                    self._reranker = Reranker(self._store.folder_of(self._settings.reranker))
        return self._reranker
