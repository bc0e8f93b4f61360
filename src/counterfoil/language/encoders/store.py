"""A folder of converted models, and how a model gets there."""

import sys
from collections.abc import Iterable
from hashlib import file_digest, sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from counterfoil.base.errors import Unavailable
from counterfoil.base.settings import Settings


class Pin(NamedTuple):
    revision: str
    digest: str
    """Of its `SOURCE_FILES`."""


PINS = {
    "sentence-transformers/all-MiniLM-L6-v2": Pin(
        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41", "ba7aa363ddc12314af9befc93e76e2c9ef795cf2db3f57c7dd4ddd03a3db07ff"
    ),
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": Pin(
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42", "c0513f7fdafc5db39463b8c956f4bbf40790280131012971fc37107d362bec1d"
    ),
    "cross-encoder/ms-marco-MiniLM-L6-v2": Pin(
        "233902d25c440f23af6f7d6e94d2946bac0bee0a", "919aeaefe5297b402926de138ec1bb52a4cca8300633adf545e0b6a718243b5f"
    ),
}
SOURCE_FILES = ["config.json", "tokenizer.json", "model.safetensors", "1_Pooling/config.json"]
OFFLINE_CURE = (
    "On a machine with internet, run `counterfoil models fetch DIR`. "
    "Copy DIR to this machine, and set COUNTERFOIL_MODELS_DIR to it."
)
_MADE_FROM = "source.sha256"


class ModelStore:
    def __init__(self, root: Path, *, may_fetch: bool = True) -> None:
        self._root = root
        self._may_fetch = may_fetch

    @classmethod
    def for_settings(cls, settings: Settings) -> "ModelStore":
        return cls(settings.models_dir, may_fetch=False) if settings.models_dir else cls(settings.cache / "models")

    def holds(self, name: str) -> bool:
        return self._place_of(name).is_dir()

    def _place_of(self, name: str) -> Path:
        return self._root / "--".join(part.strip("/\\:") for part in Path(name).parts).lstrip("-.")

    def folder_of(self, name: str) -> Path:
        """The converted model of this name on the hub, or of this path. Only the first call uses the network."""
        folder = self._place_of(name)
        wanted = digest_of_files(Path(name), SOURCE_FILES) if Path(name).is_dir() else None
        if not _is_current(folder, name, wanted):
            if not self._may_fetch:
                fault = "is out of date in" if folder.is_dir() else "is not in"
                raise Unavailable(f"The model {name} {fault} {self._root}. {OFFLINE_CURE}")
            self._fetch(name, folder, wanted)
        return folder

    def _fetch(self, name: str, folder: Path, wanted: str | None) -> None:
        from filelock import FileLock

        from counterfoil.language.encoders.conversion import convert

        self._root.mkdir(parents=True, exist_ok=True)
        with FileLock(self._root / ".lock"):
            if _is_current(folder, name, wanted):  # another process fetched it while this one waited
                return
            with TemporaryDirectory(dir=self._root, prefix=".unfinished-") as scratch:
                source = Path(name) if wanted else _download(name, Path(scratch, "source"))
                converted = Path(scratch, "converted")
                converted.mkdir()
                convert(source, converted)
                (converted / _MADE_FROM).write_text(wanted or digest_of_files(source, SOURCE_FILES))
                if folder.is_dir():
                    folder.rename(Path(scratch, "stale"))
                converted.rename(folder)  # at once, so that nobody ever sees half a model


def digest_of_files(folder: Path, names: Iterable[str]) -> str:
    digest = sha256()
    for name in names:
        if (folder / name).is_file():
            with (folder / name).open("rb") as file:
                digest.update(name.encode() + file_digest(file, "sha256").digest())
    return digest.hexdigest()


def _is_current(folder: Path, name: str, wanted: str | None) -> bool:
    """`wanted` is the digest of a model in a folder. One with no note of its source can't be checked."""
    if not (note := folder / _MADE_FROM).is_file():
        return False
    wanted = wanted or (PINS[name].digest if name in PINS else None)
    return wanted in (None, note.read_text())


def _download(name: str, folder: Path) -> Path:
    from huggingface_hub import snapshot_download
    from huggingface_hub.errors import RevisionNotFoundError

    from counterfoil.remote.model_hub import use_own_client

    pin = PINS.get(name)
    print(f"Downloading {name}. This happens once.", file=sys.stderr)
    try:
        use_own_client()
        try:
            snapshot_download(
                name, revision=pin.revision if pin else None, allow_patterns=SOURCE_FILES, local_dir=folder
            )
        except RevisionNotFoundError:  # a mirror may hold only the main branch, which will do if its files are the same
            snapshot_download(name, allow_patterns=SOURCE_FILES, local_dir=folder)
    except Exception as error:  # the hub's client lets its transport's errors through, and they share no base class
        cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise Unavailable(f"The model {name} could not be downloaded ({cause}). {OFFLINE_CURE}") from None
    if missing := [file for file in SOURCE_FILES[:3] if not (folder / file).exists()]:
        raise Unavailable(f"The download of {name} lacks {' and '.join(missing)}. {OFFLINE_CURE}")
    if pin and digest_of_files(folder, SOURCE_FILES) != pin.digest:
        raise Unavailable(f"The download of {name} is not its pinned revision, {pin.revision}. {OFFLINE_CURE}")
    return folder
