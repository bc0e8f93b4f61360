from __future__ import annotations

from collections import Counter
from dataclasses import replace
from datetime import date, datetime
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from counterfoil.cli.context import BankOption, console_scope, open_app
from counterfoil.cli.progress import progress_bar

if TYPE_CHECKING:
    from counterfoil.knowledge.clauses import Audience, Clause, Version
    from counterfoil.knowledge.matching import Change
    from counterfoil.knowledge.uploads import Upload
    from counterfoil.knowledge.websites.planning import Plan

cli = typer.Typer()
docs = typer.Typer(help="Publish, read, compare and withdraw a bank's documents.", no_args_is_help=True)
cli.add_typer(docs, name="docs")

_LISTED_ONE_BY_ONE = 20
Name = Annotated[str, typer.Argument(metavar="NAME", help="The document, as `docs list` names it.")]


class Readers(StrEnum):
    public = "public"
    staff = "staff"


AudienceOption = Annotated[
    Readers | None, typer.Option(help="Who may be answered from it. Default: as the last version, or else public.")
]
StaffSectionOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="HEADING",
        help='Keep this section for staff. Repeat it, or give "". Default: as the last version.',
    ),
]


def upload_of(
    document: str, path: Path, effective: datetime | None, audience: Readers | None, sections: list[str] | None
) -> Upload:
    from counterfoil.knowledge.folders import read_file
    from counterfoil.knowledge.uploads import Upload

    return Upload(document, path.name, read_file(path), *_settings(effective, audience, sections))


def _settings(
    effective: datetime | None, audience: Readers | None, sections: list[str] | None
) -> tuple[date | None, Audience | None, tuple[str, ...] | None]:
    day, named = effective.date() if effective else None, tuple(filter(None, sections)) if sections else None
    return day, audience.value if audience else None, named


@docs.command()
def add(
    paths: Annotated[
        list[str], typer.Argument(metavar="PATH...", help="Files, folders, or URLs of pages, PDFs or sitemaps.")
    ],
    bank: BankOption = None,
    name: Annotated[
        str | None, typer.Option(help="The document's name. Default: the file's stem, or the page's path.")
    ] = None,
    effective: Annotated[
        datetime | None, typer.Option(formats=["%Y-%m-%d"], metavar="DATE", help="Like 2027-01-31. Default: today.")
    ] = None,
    audience: AudienceOption = None,
    staff_section: StaffSectionOption = None,
    daily: Annotated[bool | None, typer.Option(help="Have the server keep each URL in step daily.")] = None,
    publish_figures: Annotated[
        bool | None, typer.Option(help="Let the daily check publish a changed figure without waiting for an admin.")
    ] = None,
) -> None:
    """Publish files and web pages, all or none. A name that exists gets a new version."""
    from counterfoil.base.errors import Invalid
    from counterfoil.knowledge.folders import find_documents
    from counterfoil.knowledge.websites.addresses import is_url
    from counterfoil.knowledge.websites.planning import Company, Order
    from counterfoil.knowledge.websites.websites import WebsiteOptions
    from counterfoil.storage.time_limits import unhurried

    urls = list(dict.fromkeys(filter(is_url, paths)))
    if name is not None and urls and len(set(paths)) > 1:
        raise Invalid("--name names one document, but there are several sources. Add them one at a time.")
    if not urls and (daily, publish_figures) != (None, None):
        raise Invalid("--daily and --publish-figures are for a URL, and none was given.")
    found = find_documents([Path(path) for path in paths if path not in urls], None if urls else name)
    uploads = [
        replace(
            upload_of(document, path, effective, audience, staff_section),
            is_mirrored=path in found.mirrored,
            sheets=found.sheets.get(path, {}),
        )
        for document, path in found.documents.items()
    ]
    order = Order(name, *_settings(effective, audience, staff_section))
    options = WebsiteOptions(daily=daily, publishes_figures=publish_figures)
    with open_app() as app:
        scope, library, websites = console_scope(app, bank), app.knowledge.library, app.knowledge.websites
        for stem in sorted(stem for stem in found.shared_stems if library.catalogue(scope).timeline(stem)):
            raise Invalid(
                f'"{stem}" is published, and now several files have that stem. Withdraw it, and each is named by its '
                "path. Or rename all but one."
            )
        plans: list[Plan] = []
        with progress_bar() as progress:
            batch = library.prepare(scope.bank, uploads, progress)
            for url in urls:
                plans.append(websites.read(scope, url, order, options, progress, Company(found.documents, plans)))
        with unhurried(), app.database.write():
            publications = library.publish(scope, batch)
            publications += [publication for plan in plans for publication in websites.apply(scope, plan)]
        views, told = app.knowledge.document_views, library.as_told(scope)
        undone = [warning for one in publications if one.is_new for warning in views.undoing(scope, one.version)]
        withdrawn = [document for plan in plans for document in plan.to_withdraw]
        rule_warnings = app.lacking_their_clauses(
            scope, [*(publication.version.document for publication in publications), *withdrawn]
        )

    new = [publication.version for publication in publications if publication.is_new]
    if len(publications) > _LISTED_ONE_BY_ONE:
        clauses = sum(version.clause_count for version in new)
        typer.echo(f"Published: {len(new)}, with {clauses} clauses. Unchanged: {len(publications) - len(new)}.")
    else:
        for publication in publications:
            typer.echo(f"{'Published' if publication.is_new else 'Unchanged'}: {_describe(told(publication.version))}.")
    for plan in plans:
        _echo_plan(plan)
    if len(found.passed_over) > _LISTED_ONE_BY_ONE:
        _warn(f"{len(found.passed_over)} files, such as {found.passed_over[0]}, are not documents, and were left out.")
    else:
        _warn(*(f"{path} is not a kind of file that is read, and was left out." for path in found.passed_over))
    _warn(*(f"{found.documents[upload.document]} has no text, and was left out." for upload in batch.blank))
    _warn(
        *(f"{version.document}: {warning}" for version in new for warning in version.warnings), *undone, *rule_warnings
    )


@docs.command("list")
def list_documents(bank: BankOption = None) -> None:
    """Every version of every document."""
    with open_app() as app:
        documents = app.knowledge.document_views.documents(console_scope(app, bank))
    if not documents:
        typer.echo("There are no documents yet. Publish one with `counterfoil docs add`.")
        return
    width = max(len("Document"), *(len(document.name) for document in documents))
    typer.echo(f"{'Document':{width}}  Version  Effective   Status      Audience  Clauses  Title")
    for listed in (listed for document in documents for listed in document.versions):
        version, status = listed.version, listed.status.replace("_", " ")
        typer.echo(
            f"{version.document:{width}}  {version.number:7}  {version.effective}  {status:10}  "
            f"{version.audience:8}  {version.clause_count:7}  {version.title}"
        )


@docs.command()
def show(
    name: Name,
    bank: BankOption = None,
    version: Annotated[int | None, typer.Option(metavar="N", help="Default: the one in force.")] = None,
) -> None:
    """A document's clauses, as they were read."""
    with open_app() as app:
        text = app.knowledge.document_views.text(console_scope(app, bank), name, version)
    typer.echo(f"{_describe(text.version)}{', withdrawn' if text.version.withdrawn_at else ''}.")
    headings = None
    for clause in text.clauses:
        if clause.headings != headings:
            headings = clause.headings
            typer.secho(f"\n{' > '.join(headings) or clause.title}", bold=True)
        marks = (clause.number, clause.page and f"p. {clause.page}", clause.audience == "staff" and "staff")
        typer.echo(f"  - {''.join(f'[{mark}] ' for mark in marks if mark)}{clause.text}")
        for link in clause.links:
            typer.echo(f"    Link: {link.text}: {link.url}")
        for note in clause.notes:
            typer.echo(f"    Note: {note}")
    _warn(*text.version.warnings)


@docs.command()
def diff(
    name: Name,
    bank: BankOption = None,
    old: Annotated[int | None, typer.Option(metavar="N", help="Default: the version before the new one.")] = None,
    new: Annotated[int | None, typer.Option(metavar="N", help="Default: the version with the latest date.")] = None,
) -> None:
    """What changed between two versions, figures first."""
    with open_app() as app:
        difference = app.knowledge.document_views.difference(console_scope(app, bank), name, old, new)
    typer.echo(f"Old: {_describe(difference.old)}.\nNew: {_describe(difference.new)}.")
    counts = Counter(change.kind for change in difference.changes)
    typer.echo(", ".join(f"{kind}: {count}" for kind, count in counts.items()).capitalize() or "No clause changed.")
    for change in difference.changes:
        if change.alters_meaning:
            _echo_change(change)


@docs.command()
def withdraw(
    name: Name,
    bank: BankOption = None,
    version: Annotated[int | None, typer.Option(metavar="N", help="Only this version. Default: all of them.")] = None,
) -> None:
    """Stop answering from a document, at once. Its old citations still open."""
    with open_app() as app:
        scope = console_scope(app, bank)
        library = app.knowledge.library
        withdrawn = list(map(library.as_told(scope), library.withdraw(scope, name, version)))
        rule_warnings = app.lacking_their_clauses(scope, [name])
    typer.echo("\n".join(f"Withdrawn: {_describe(one)}." for one in withdrawn) or "It was withdrawn already.")
    _warn(*rule_warnings)


def _echo_plan(plan: Plan) -> None:
    for page in plan.pages.values():
        if page.document in plan.to_withdraw:
            typer.echo(f"Withdrawn: {page.document}, since {page.note}.")
        elif page.note and not page.withdrawn_as_gone:
            _warn(f"{page.url} was {'left as it is' if page.document else 'left out'}: {page.note}.")
    for held in plan.to_hold:
        typer.echo(f"Waiting: {held.upload.document}, whose page has lost its text. Review its draft under Documents.")
    _warn(*plan.notes)


def _echo_change(change: Change) -> None:
    sides = [(sign, clause) for sign, clause in (("-", change.old), ("+", change.new)) if clause]
    what: str = change.kind
    if change.kind == "figures":
        what = " -> ".join(", ".join(figures) or "none" for figures in (change.old_figures, change.new_figures))
    typer.secho(f"\n{sides[-1][1].section}: {what}", bold=True)
    for sign, clause in sides:
        typer.secho(f"  {sign} {_numbered(clause)}", fg="red" if sign == "-" else "green")


def _numbered(clause: Clause) -> str:
    return f"[{clause.number}] {clause.text_with_notes}" if clause.number else clause.text_with_notes


def _describe(version: Version) -> str:
    clauses = f"{version.clause_count} clause{'' if version.clause_count == 1 else 's'}"
    return f"{version.document}, version {version.number}, from {version.effective}, {version.audience}, {clauses}"


def _warn(*warnings: str) -> None:
    for warning in warnings:
        typer.echo(f"Warning: {warning}", err=True)
