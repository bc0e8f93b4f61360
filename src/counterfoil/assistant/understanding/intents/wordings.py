"""Example wordings as files: `<language>/<intent>.txt`, one a line, with `#` starting a comment line."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from counterfoil.base.errors import Invalid

FALLBACK_LANGUAGE = "en"


def read_wordings(folder: Path, intents: Iterable[str], languages: Sequence[str]) -> dict[str, list[str]]:
    """Each intent's wordings in these languages, and always in English: a multilingual encoder carries those over."""
    codes = sorted({FALLBACK_LANGUAGE, *(tag.replace("_", "-").partition("-")[0].lower() for tag in languages)})
    wordings = {}
    for intent in intents:
        lines = [line for code in codes for line in _lines(_text(folder / code / f"{intent}.txt"))]
        if not lines:
            wanted = folder / FALLBACK_LANGUAGE / f"{intent}.txt"
            raise Invalid(f"The intent {intent} has no wordings. Write some in {wanted}, one a line.")
        wordings[intent] = list(dict.fromkeys(lines))
    return wordings


def read_sections(folder: Path, intent: str) -> dict[str, list[str]]:
    """An intent's English wordings, by the comment that each paragraph starts with.

    Those in `<intent>.more.txt` only tell its sections apart. Among the intents, so many would outweigh the rest.
    """
    sections: dict[str, list[str]] = {}
    for name in (f"{intent}.txt", f"{intent}.more.txt"):
        for paragraph in filter(None, _text(folder / FALLBACK_LANGUAGE / name).strip().split("\n\n")):
            sections.setdefault(paragraph.partition("\n")[0].lstrip("# "), []).extend(_lines(paragraph))
    return sections


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        return ""
    except UnicodeDecodeError:
        raise Invalid(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def _lines(text: str) -> list[str]:
    return [line for line in map(str.strip, text.splitlines()) if line and not line.startswith("#")]
