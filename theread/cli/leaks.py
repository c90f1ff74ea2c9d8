"""The command that finds leaks."""

import typer

commands = typer.Typer()
