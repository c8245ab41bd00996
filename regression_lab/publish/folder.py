"""Put a new build in a folder, touching only the files that earlier builds made there."""

import hashlib
import json
import shutil
from collections.abc import Iterable
from pathlib import Path

import click

RECORD = ".regression-lab-site.json"  # [name, digest] of each file that a build made


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _plainly_inside(folder: Path, name: str) -> bool:
    """Whether the name leads into the folder, by no link and no "..", with no file in its way."""
    path = folder.resolve() / name
    inside = path.resolve() == path and path.is_relative_to(folder.resolve())
    return inside and not any(parent.is_file() for parent in path.parents)


def ours(folder: Path) -> dict[str, str]:
    """The files that a build made and that no one has changed since, with their digests."""
    try:
        return {
            name: digest
            for name, digest in json.loads((folder / RECORD).read_bytes())
            if _plainly_inside(folder, name)
            and (folder / name).is_file()
            and _digest(folder / name) == digest
        }
    except FileNotFoundError:
        return {}
    except (ValueError, TypeError) as error:
        raise click.ClickException(
            f"{folder / RECORD} is damaged, so the site's files cannot be told from yours. "
            "Build in another folder."
        ) from error


def check_free(folder: Path, names: Iterable[str]) -> None:
    made = {*ours(folder), RECORD}
    for name in [RECORD, *names]:
        if not _plainly_inside(folder, name) or ((folder / name).exists() and name not in made):
            raise click.ClickException(
                f"{folder / name} is in the way: the build did not make it, or it has been "
                "changed. Nothing was written. Move it, or build in another folder."
            )


def install(build: Path, folder: Path) -> None:
    files = sorted(path for path in build.rglob("*") if path.is_file())
    new = {path.relative_to(build).as_posix(): _digest(path) for path in files}
    check_free(folder, new)
    old = ours(folder)
    folder.mkdir(parents=True, exist_ok=True)
    # Both builds are on record until the copying is over, in case it is interrupted.
    (folder / RECORD).write_text(json.dumps([*old.items(), *new.items()]), encoding="utf-8")
    for name, digest in new.items():
        if old.get(name) != digest:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            part = folder / f"{RECORD}.part"  # so that no file is ever half written
            shutil.copyfile(build / name, part)
            part.replace(folder / name)
    for name in old.keys() - new.keys():
        (folder / name).unlink()
        if (parent := (folder / name).parent) != folder and not any(parent.iterdir()):
            parent.rmdir()
    (folder / RECORD).write_text(json.dumps([*new.items()]), encoding="utf-8")
