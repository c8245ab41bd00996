"""The lessons as files: where they are, a learner's copy, and their stored outputs."""

import shutil
from pathlib import Path

from regression_lab.widgets.saving import keep_pictures_only

PACKAGE = Path(__file__).parent
INSTALLED = (PACKAGE / "notebooks").is_dir()  # a wheel carries them; a checkout has them beside
ORIGINALS = (PACKAGE if INSTALLED else PACKAGE.parent) / "notebooks"
COPY = "regression-lab-lessons"


def working_folder() -> Path:
    """The folder to open: the checkout's own, or else a copy in the working directory.

    Missing files are copied. A file that is already there is never touched.
    """
    if not INSTALLED:
        return ORIGINALS
    folder = Path.cwd() if Path.cwd().name == COPY else Path.cwd() / COPY
    for original in [*ORIGINALS.glob("*.ipynb"), *ORIGINALS.glob("homework/*.ipynb")]:
        copy = folder / original.relative_to(ORIGINALS)
        if not (copy.exists() or copy.is_symlink()):
            copy.parent.mkdir(parents=True, exist_ok=True)
            # Copied under another name first, so that an interruption leaves no half lesson.
            Path(shutil.copyfile(original, copy.with_name(f".{copy.name}.part"))).rename(copy)
    return folder


def refresh(path: Path) -> None:
    """Store fresh outputs, the same on every run. If a cell fails, the file stays as it was."""
    import nbformat
    from nbclient import NotebookClient

    notebook = nbformat.read(path, as_version=4)
    NotebookClient(
        notebook,
        kernel_name="python3",
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        extra_arguments=["--log-level=ERROR"],
        resources={"metadata": {"path": path.parent}},
    ).execute()
    keep_pictures_only(notebook)
    notebook.metadata.language_info = {"name": "python"}
    draft = path.with_name(f".{path.name}.part")
    draft.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")
    draft.replace(path)
