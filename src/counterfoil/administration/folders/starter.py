import re
import shutil
from pathlib import Path

from counterfoil.administration.folders.manifest import FILE
from counterfoil.base.errors import Conflict

STARTER_FILES = Path(__file__).with_name("starter_files")


def write_starter(folder: Path) -> None:
    """A small bank that imports as it is, named after the folder. No file is ever overwritten."""
    files = [path.relative_to(STARTER_FILES) for path in sorted(STARTER_FILES.rglob("*")) if path.is_file()]
    if taken := [str(file) for file in files if (folder / file).exists()]:
        raise Conflict(f"{folder} has {', '.join(taken)} already. Name a new folder.")
    for file in files:
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(STARTER_FILES / file, folder / file)
    slug = "-".join(re.findall(r"[a-z0-9]+", folder.resolve().name.lower()))[:63] or "my-bank"
    text = (folder / FILE).read_text("utf-8")
    (folder / FILE).write_text(text.replace('"my-bank"', f'"{slug}"').replace("My Bank", name_from(slug)), "utf-8")


def name_from(slug: str) -> str:
    return re.sub(r"[-_]+", " ", slug).title()
