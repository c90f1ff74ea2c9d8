"""The report on one opponent."""

import typer

commands = typer.Typer()
