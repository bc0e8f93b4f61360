from pathlib import Path
from typing import Annotated

import typer

cli = typer.Typer()
models = typer.Typer(help="The small models behind search and understanding.", no_args_is_help=True)
cli.add_typer(models, name="models")


@models.command()
def fetch(
    folder: Annotated[Path, typer.Argument(metavar="DIR", file_okay=False)],
    multilingual: Annotated[bool, typer.Option(help="Also the model for banks that list another language.")] = True,
) -> None:
    """Download the models into DIR, for a machine without internet."""
    from counterfoil.base.settings import Settings
    from counterfoil.language.encoders.store import ModelStore

    settings = Settings.from_environment()
    store = ModelStore(folder)
    for name in [settings.embedder, settings.reranker, *[settings.multilingual_embedder] * multilingual]:
        store.folder_of(name)
    typer.echo(f"The models are in {folder}. Copy it to the server, and set COUNTERFOIL_MODELS_DIR to it there.")
