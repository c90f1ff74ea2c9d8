"""Commands that train decisions and find leaks."""

import typer

commands = typer.Typer()
