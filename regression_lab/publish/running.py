"""A lesson that has been run, with its kernel still there to draw frames."""

import contextlib
import json
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

import click
import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import DeadKernelError


def read(text: bytes, name: str) -> Any:
    """The notebook in a file's contents."""
    try:
        return nbformat.reads(text.decode("utf-8-sig"), as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise click.ClickException(f"{name} is not a readable notebook: {error}") from error


class Running:
    """`cells` hold fresh outputs. The file itself is only ever read."""

    def __init__(self, path: Path) -> None:
        notebook = read(path.read_bytes(), str(path))
        self.path, self.cells = path, list(notebook.cells)
        notebook.cells.append(None)  # the place for `call`'s cell
        self.client = NotebookClient(
            notebook,
            kernel_name="python3",
            allow_errors=True,
            record_timing=False,
            coalesce_streams=True,
            extra_arguments=["--log-level=ERROR", "--HistoryManager.enabled=False"],
            resources={"metadata": {"path": path.parent}},
        )
        self.manager: Any = self.client.create_kernel_manager()

    @contextlib.asynccontextmanager
    async def kernel(self) -> AsyncIterator["Running"]:
        """Run every cell in a new kernel, which lasts as long as the block."""
        try:
            await self.client.async_start_new_kernel()
            await self.client.async_start_new_kernel_client()
            for index, cell in enumerate(self.cells):
                await self._execute(cell, index)
            yield self
        finally:
            if self.client.kc:
                self.client.kc.stop_channels()
            await self.manager.shutdown_kernel(now=True)

    async def alive(self) -> bool:
        return await self.manager.is_alive()

    def failures(self) -> list[str]:
        return [
            f"{self.path.name}, cell {number}: {output.ename}: {output.evalue}"
            for number, cell in enumerate(self.cells, 1)
            for output in cell.get("outputs", ())
            if output.output_type == "error"
        ]

    async def call(self, name: str, *arguments: object) -> Any:
        """The result of a function of `frames`, called in the kernel. One call at a time."""
        module = "__import__('importlib').import_module('regression_lab.publish.frames')"
        cell = nbformat.v4.new_code_cell(f"{module}.reply({name!r}, {json.dumps(arguments)!r})")
        await self._execute(cell, len(self.cells))
        output = next(o for o in reversed(cell.outputs) if o.output_type != "stream")
        if output.output_type == "error":
            raise click.ClickException(f"{self.path.name}: {output.ename}: {output.evalue}")
        return json.loads(output.data["text/plain"])

    async def _execute(self, cell: Any, index: int) -> None:
        try:
            await self.client.async_execute_cell(cell, index, store_history=False)
        except DeadKernelError as error:
            raise click.ClickException(f"The kernel of {self.path.name} died.") from error
