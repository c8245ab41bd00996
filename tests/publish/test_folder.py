"""A build replaces and removes its own files, and no others."""

import json
import shutil

import click
import pytest

from regression_lab.publish import folder


def contents(root):
    files = (path for path in root.rglob("*") if path.is_file() and path.name != folder.RECORD)
    return {path.relative_to(root).as_posix(): path.read_text() for path in files}


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


@pytest.fixture
def site(tmp_path):
    return tmp_path / "site"


@pytest.fixture
def build(site, tmp_path_factory):
    return lambda files: folder.install(write(tmp_path_factory.mktemp("build"), files), site)


def test_a_rebuild_renews_its_own_files_and_leaves_the_rest(site, build):
    build({"index.html": "1", "a/old": "1", "b/old": "1", "edited": "1"})
    mine = {"CNAME": "mine", "a/notes": "mine", "edited": "mine"}
    write(site, mine)
    build({"index.html": "2", "new": "2"})
    assert contents(site) == {"index.html": "2", "new": "2"} | mine
    assert not (site / "b").exists()


@pytest.mark.parametrize("name", ["index.html", "static/site.css", "pictures", "new/inside"])
def test_a_file_in_the_way_stops_the_build_before_it_writes(site, build, name):
    build({"a": "1", "index.html": "1"})
    before = contents(write(site, {name: "mine"}))
    with pytest.raises(click.ClickException, match="is in the way"):
        build(dict.fromkeys(["a", "index.html", "static/site.css", "pictures/1", "new"], "2"))
    assert contents(site) == before


def test_a_build_never_writes_through_a_link(site, build, tmp_path):
    elsewhere = write(tmp_path / "elsewhere", {"notes": "mine"})
    site.mkdir()
    try:
        (site / "static").symlink_to(elsewhere, target_is_directory=True)
    except OSError:
        pytest.skip("This system does not let us make links.")
    with pytest.raises(click.ClickException, match="is in the way"):
        build({"static/site.css": "1"})
    assert contents(elsewhere) == {"notes": "mine"}


def test_the_record_cannot_reach_outside_the_folder(site, build, tmp_path):
    build({"a": "same"})
    [[_, digest]] = json.loads((site / folder.RECORD).read_text())
    write(tmp_path, {"outside": "same", f"site/{folder.RECORD}": f'[["../outside", "{digest}"]]'})
    build({"b": "1"})
    assert (tmp_path / "outside").exists()


def test_a_damaged_record_is_named(site, build):
    write(site, {folder.RECORD: "<<<<<<< HEAD"})
    with pytest.raises(click.ClickException, match="is damaged"):
        build({"a": "1"})


def test_an_interrupted_build_can_be_run_again(site, build, monkeypatch):
    build({"a": "1", "b": "1"})
    copy = shutil.copyfile

    def interrupted(source, target):
        if source.name == "b":
            target.write_text("half")
            raise KeyboardInterrupt
        copy(source, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(shutil, "copyfile", interrupted)
        build({"a": "2", "b": "2"})
    build({"a": "3", "b": "3"})
    assert contents(site) == {"a": "3", "b": "3"}
