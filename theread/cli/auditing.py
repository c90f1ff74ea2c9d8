"""The audit's command."""

import typer

commands = typer.Typer()
