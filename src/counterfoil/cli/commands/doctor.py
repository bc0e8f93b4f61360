import typer

cli = typer.Typer()

_COLOURS = {"ok": "green", "warning": "yellow", "failed": "red"}


@cli.command()
def doctor() -> None:
    """Check the whole installation. Exits with 1 if a part has failed."""
    import asyncio

    from counterfoil.cli.doctor import examine

    async def report() -> set[str]:
        verdicts: set[str] = set()
        async for finding in examine():
            verdict = typer.style(f"{finding.verdict:8}", fg=_COLOURS[finding.verdict])
            typer.echo(f"{verdict} {finding.part:16} {finding.detail}")
            verdicts.add(finding.verdict)
        return verdicts

    if "failed" in asyncio.run(report()):
        raise typer.Exit(1)
