"""Brings the catalogues into step with the `Message(...)` and `Counted(...)` templates in the source.

Translations of templates still in use are kept. With --check nothing is written, and any gap is an error.
"""

import argparse
import ast
from collections.abc import Iterator
from pathlib import Path
from string import Formatter

from babel.messages import Catalog, Message
from babel.messages.pofile import read_po, write_po

PACKAGE = Path(__file__).parents[1] / "src" / "counterfoil"
TEMPLATES_TAKEN = {"Message": 1, "Counted": 2}
HEADER = "# Counterfoil's fixed messages. The translations are model-translated: have them checked before use."


def templates_in(path: Path) -> Iterator[str | tuple[str, ...]]:
    tree = ast.parse(path.read_text(encoding="utf-8"))
    imports = (node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom))
    ours = {
        name.asname or name.name: TEMPLATES_TAKEN[name.name]
        for node in imports
        for name in node.names
        if node.module == "counterfoil.language.messages" and name.name in TEMPLATES_TAKEN
    }
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    for call in sorted(calls, key=lambda node: node.lineno):
        if isinstance(call.func, ast.Name) and call.func.id in ours:
            forms = [str(argument.value) for argument in call.args if isinstance(argument, ast.Constant)]
            if len(forms) != ours[call.func.id]:
                raise SystemExit(f"{path}:{call.lineno}: write the template as a literal, so that it can be extracted.")
            yield forms[0] if len(forms) == 1 else tuple(forms)


def updated(package: Path, language: str) -> Catalog:
    path = catalogue_path(package, language)
    old = Catalog(locale=language, project="Counterfoil", header_comment=HEADER)
    if path.exists():
        with path.open("rb") as file:
            old = read_po(file, locale=language)
    new = Catalog(locale=language, header_comment=old.header_comment, fuzzy=False)
    new.mime_headers = old.mime_headers
    for source in sorted(package.rglob("*.py")):
        for template in templates_in(source):
            known = old.get(template)
            same = known if known and known.id == template else Message(template)
            new.add(template, same.string, [(source.relative_to(package).as_posix(), 0)], same.flags)
    return new


def gaps(catalogue: Catalog) -> Iterator[str]:
    for message in filter(lambda message: message.id, catalogue):
        wanted, forms = _forms(message.id), _forms(message.string or "")
        if message.fuzzy or not all(forms):
            yield f"not translated: {wanted[0]}"
        elif _placeholders(forms) != _placeholders(wanted):
            yield f"placeholders differ: {wanted[0]}"


def catalogue_path(package: Path, language: str) -> Path:
    return package / "language" / "catalogues" / f"{language}.po"


def _forms(text: str | tuple[str, ...] | list[str]) -> list[str]:
    return [text] if isinstance(text, str) else list(text)


def _placeholders(forms: list[str]) -> set[str]:
    return {name for form in forms for _, name, _, _ in Formatter().parse(form) if name is not None}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs="*", help="codes of catalogues to start, besides those that exist")
    parser.add_argument("--check", action="store_true")
    parser.add_argument("--package", type=Path, default=PACKAGE)
    options = parser.parse_args()
    existing = (path.stem for path in catalogue_path(options.package, "*").parent.glob("*.po"))
    problems = []
    for language in sorted({*existing, *options.languages}):
        catalogue = updated(options.package, language)
        missing = [f"{language}: {gap}" for gap in gaps(catalogue)]
        print(f"{language}: {len(catalogue)} messages, {len(missing)} to translate")
        problems += missing
        if not options.check:
            with catalogue_path(options.package, language).open("wb") as file:
                write_po(file, catalogue, width=120, include_lineno=False)
    if options.check and problems:
        raise SystemExit("\n".join(problems))


if __name__ == "__main__":
    main()
