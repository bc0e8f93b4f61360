"""Arrays kept on disk to save work. Losing them, or having nowhere to keep them, only costs time."""

import json
import logging
from bisect import bisect
from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import BadZipFile

import numpy as np

MOST_BYTES = 1_000_000_000  # about 40 classifiers

log = logging.getLogger(__name__)


def digest_of(value: object) -> str:
    return sha256(json.dumps(value).encode()).hexdigest()[:24]


class ArrayCache:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def holds(self, name: str) -> bool:
        return (self._folder / f"{name}.npz").exists()

    def read(self, name: str) -> dict[str, Any] | None:
        path = self._folder / f"{name}.npz"
        try:
            with path.open("rb") as file:
                arrays = dict(np.load(file, allow_pickle=False))
        except (OSError, ValueError, EOFError, BadZipFile):
            return None
        with suppress(OSError):
            path.touch()
        return arrays

    def write(self, name: str, arrays: Mapping[str, Any]) -> None:
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(dir=self._folder, prefix=".unfinished-") as scratch:
                unfinished = Path(scratch, "arrays.npz")
                np.savez(unfinished, allow_pickle=False, **arrays)
                unfinished.replace(self._folder / f"{name}.npz")  # at once, so that nobody reads half a file
            self._drop_least_used()
        except OSError as error:
            log.warning("The classifier can't be kept in %s (%s), so each start trains it anew.", self._folder, error)

    def _drop_least_used(self) -> None:
        with suppress(FileNotFoundError):  # another process is doing the same
            newest_first = sorted(self._folder.glob("*.npz"), key=lambda path: -path.stat().st_mtime)
            totals = list(accumulate(path.stat().st_size for path in newest_first))
            for path in newest_first[bisect(totals, MOST_BYTES) :]:
                path.unlink()
