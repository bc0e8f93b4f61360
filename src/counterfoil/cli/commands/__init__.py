"""One module for each command or group of commands, with a `typer.Typer` named `cli`."""
