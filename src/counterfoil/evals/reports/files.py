from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from counterfoil.base.errors import Invalid
from counterfoil.evals.record import Record
from counterfoil.evals.reports.junit import junit


def as_json(record: Record) -> str:
    return record.model_dump_json(indent=1) + "\n"


def as_html(record: Record) -> str:
    """One file, with no script and nothing to fetch. It bears the JSON's digest, so a signature covers both."""
    loader = FileSystemLoader(Path(__file__).parent)
    pages = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    return pages.get_template("record.html").render(record=record, digest=sha256(as_json(record).encode()).hexdigest())


@dataclass(frozen=True, slots=True)
class Outputs:
    html: Path | None = None
    json: Path | None = None
    junit: Path | None = None

    def check(self) -> None:
        """Before the run, so that none is played in vain."""
        for file in filter(None, (self.html, self.json, self.junit)):
            if file.is_dir():
                raise Invalid(f"{file} is a folder. Name a file to write the record to.")
            file.parent.mkdir(parents=True, exist_ok=True)
            _draft_of(file).touch()
            _draft_of(file).unlink()

    def write(self, record: Record) -> None:
        """Each file is replaced in one step, so that a run which is killed leaves the last one whole."""
        for file, form in ((self.json, as_json), (self.junit, junit), (self.html, as_html)):
            if file:
                _draft_of(file).write_bytes(form(record).encode())
                _draft_of(file).replace(file)


def _draft_of(file: Path) -> Path:
    return file.with_name(f"{file.name}.part")
