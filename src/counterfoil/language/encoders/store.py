"""A folder of converted models, and how a model gets there."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from counterfoil.base.errors import Unavailable
from counterfoil.base.settings import Settings

PINNED_REVISIONS = {
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    "cross-encoder/ms-marco-MiniLM-L6-v2": "233902d25c440f23af6f7d6e94d2946bac0bee0a",
}
SOURCE_FILES = ["config.json", "tokenizer.json", "model.safetensors", "1_Pooling/config.json"]
OFFLINE_CURE = (
    "On a machine with internet, run `counterfoil models fetch DIR`. "
    "Copy DIR to this machine, and set COUNTERFOIL_MODELS_DIR to it."
)


class ModelStore:
    def __init__(self, root: Path, *, may_fetch: bool = True) -> None:
        self._root = root
        self._may_fetch = may_fetch

    @classmethod
    def for_settings(cls, settings: Settings) -> "ModelStore":
        return cls(settings.models_dir, may_fetch=False) if settings.models_dir else cls(settings.cache / "models")

    def folder_of(self, name: str) -> Path:
        """The converted model of this name on the hub, or of this path. Only the first call uses the network."""
        folder = self._root / "--".join(part.strip("/\\:") for part in Path(name).parts).lstrip("-.")
        if not folder.is_dir():
            if not self._may_fetch:
                raise Unavailable(f"The model {name} is not in {self._root}. {OFFLINE_CURE}")
            self._fetch(name, folder)
        return folder

    def _fetch(self, name: str, folder: Path) -> None:
        from filelock import FileLock

        from counterfoil.language.encoders.conversion import convert

        self._root.mkdir(parents=True, exist_ok=True)
        with FileLock(self._root / ".lock"):
            if folder.is_dir():  # another process fetched it while this one waited
                return
            with TemporaryDirectory(dir=self._root, prefix=".unfinished-") as scratch:
                source = Path(name) if Path(name).is_dir() else _download(name, Path(scratch, "source"))
                converted = Path(scratch, "converted")
                converted.mkdir()
                convert(source, converted)
                converted.rename(folder)  # at once, so that nobody ever sees half a model


def _download(name: str, folder: Path) -> Path:
    from huggingface_hub import snapshot_download
    from huggingface_hub.errors import RevisionNotFoundError

    print(f"Downloading {name}. This happens once.", file=sys.stderr)
    try:
        try:
            snapshot_download(name, revision=PINNED_REVISIONS.get(name), allow_patterns=SOURCE_FILES, local_dir=folder)
        except RevisionNotFoundError:
            print(f"This mirror lacks the pinned revision of {name}, so its latest is used.", file=sys.stderr)
            snapshot_download(name, allow_patterns=SOURCE_FILES, local_dir=folder)
    except Exception as error:  # the hub's client lets its transport's errors through, and they share no base class
        cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise Unavailable(f"The model {name} could not be downloaded ({cause}). {OFFLINE_CURE}") from None
    if missing := [file for file in SOURCE_FILES[:3] if not (folder / file).exists()]:
        raise Unavailable(f"The download of {name} lacks {' and '.join(missing)}. {OFFLINE_CURE}")
    return folder
