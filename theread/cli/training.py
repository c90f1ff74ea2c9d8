"""Train in a terminal."""

import typer

commands = typer.Typer()
