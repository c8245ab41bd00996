"""The `present` and `site` commands. They import what they need only when they run."""

import contextlib
import json
import sys
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

import click

from regression_lab import lessons

EXTRA_MODULES = "markdown_it", "math_core", "mdit_py_plugins", "ziamath"


def require(extra: str) -> None:
    """Stop, with the command that installs the extra, unless its packages are here."""
    if all(map(find_spec, EXTRA_MODULES)):
        return
    installed = metadata.distribution("regression-lab")
    if lessons.INSTALLED:  # from wherever this copy came
        origin = json.loads(installed.read_text("direct_url.json") or "{}")
        vcs = f"{origin['vcs_info']['vcs']}+" if "vcs_info" in origin else ""
        target = f"regression-lab[{extra}]" + (f" @ {vcs}{origin['url']}" if origin else "")
        target = f'"{target}"'
    else:
        target = f'-e "{lessons.PACKAGE.parent}[{extra}]"'
    if (installed.read_text("INSTALLER") or "").strip() == "uv":
        command = f'uv pip install --python "{sys.executable}" {target}'
    else:
        command = f'"{sys.executable}" -m pip install {target}'
    raise click.ClickException(f"This needs the {extra} extra. Install it with: {command}")


def lesson_files(pattern: str) -> list[Path]:
    """The working copies of the course's lessons whose names match."""
    folder = lessons.working_folder()
    if not (originals := sorted(lessons.ORIGINALS.glob(pattern))):
        raise click.ClickException(f"There is no lesson {pattern} in {folder}.")
    return [folder / path.name for path in originals]


@click.command()
@click.argument("number", metavar="N", type=click.IntRange(1, 6))
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="By default, a free one.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def present(number: int, port: int, no_browser: bool) -> None:
    """Show lesson N as slides, already run, with live figures.

    Space or Page Down goes on, Page Up goes back, and F fills the screen. After changing the
    lesson, save it and reload the slides.
    """
    require("slides")
    import asyncio

    from regression_lab.publish.slides import serve

    try:
        with contextlib.suppress(KeyboardInterrupt, asyncio.CancelledError):
            asyncio.run(serve(lesson_files(f"0{number}_*.ipynb")[0], port, not no_browser))
    except OSError as error:
        raise click.ClickException(f"Cannot show the slides: {error}") from error


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def site(folder: Path) -> None:
    """Build the course in DIR as a static website, whose sliders need no Python."""
    require("site")
    from regression_lab.publish.site import build

    try:
        size = build(lesson_files("0[1-6]_*.ipynb"), folder)
    except OSError as error:
        raise click.ClickException(f"Cannot build the site: {error}") from error
    click.echo(f"The site is in {folder} ({size / 1e6:.0f} MB). To look at it:")
    click.echo(f'  python -m http.server --bind 127.0.0.1 --directory "{folder}"')
