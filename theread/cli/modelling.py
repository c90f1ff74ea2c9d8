"""Commands that fit the range model, audit it, and report on one opponent."""

import typer

commands = typer.Typer()
