"""The `regression-lab` command."""

import click


@click.group()
def main() -> None:
    """Open the lessons in JupyterLab."""
