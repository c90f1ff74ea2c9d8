"""The transformer's commands."""

import typer

commands = typer.Typer()
