"""The bot's commands."""

import typer

commands = typer.Typer()
