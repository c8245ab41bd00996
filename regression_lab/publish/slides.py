"""A lesson as slides: one page, and a small server that passes its requests to the kernel."""

import asyncio
import contextlib
import json
import mimetypes
import secrets
import signal
import threading
import webbrowser
from pathlib import Path
from typing import Any

import click
from tornado import httpserver, netutil, web

from regression_lab.publish import markup
from regression_lab.publish.running import Running


def split(cells: list[Any]) -> list[list[list[Any]]]:
    """The slides. Each is a list of steps, one a key press, and each step a list of cells."""
    slides: list[list[list[Any]]] = []
    for cell in cells:
        role = cell.metadata.get("slideshow", {}).get("slide_type")
        if role in ("skip", "notes") or not cell.source.strip():
            continue
        if role in ("slide", "subslide") or not slides:
            slides.append([[]])
        elif role == "fragment":
            slides[-1].append([])
        slides[-1][-1].append(cell)
    return slides


class Deck:
    """One lesson and its kernel. Both are renewed when the file changes or the kernel dies."""

    def __init__(self, path: Path) -> None:
        self.path, self.token = path, secrets.token_hex(24)
        self.kernel, self.turn = contextlib.AsyncExitStack(), asyncio.Lock()
        self.source: bytes | None = None

    async def page(self) -> str:
        async with self.turn:
            source = self.path.read_bytes()
            if source != self.source or not await self.lesson.alive():
                click.echo(f"Running {self.path}")
                self.source = None
                await self.kernel.aclose()
                self.lesson: Running = Running(self.path)
                await self.kernel.enter_async_context(self.lesson.kernel())
                for failure in self.lesson.failures():
                    click.echo(f"A cell failed. {failure}", err=True)
                self.source = source
            figures = {
                key: {"controls": controls, "source": f"figure/{key}?token={self.token}"}
                for key, controls in (await self.lesson.call("figures")).items()
            }
        slides = split(self.lesson.cells)
        return markup.render("slides", slides=slides, figures=figures, name=self.path.stem)

    async def call(self, name: str, *arguments: object) -> Any:
        async with self.turn:
            if not await self.lesson.alive():
                raise click.ClickException("The kernel has stopped.")
            return await self.lesson.call(name, *arguments)


class Private(web.RequestHandler):
    """Answers only those who have the token."""

    def initialize(self, deck: Deck) -> None:
        self.deck = deck

    def prepare(self) -> None:
        self.set_header("Cache-Control", "no-store")
        self.set_header("Referrer-Policy", "no-referrer")
        given = self.get_query_argument("token", "")
        if not secrets.compare_digest(given.encode(), self.deck.token.encode()):
            self.refuse(403, "Open the whole address that `regression-lab present` printed.")

    def refuse(self, status: int, message: object) -> None:
        self.set_status(status)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish(str(message))


class Page(Private):
    async def get(self) -> None:
        try:
            self.write(await self.deck.page())
        except (click.ClickException, OSError) as error:
            self.refuse(500, f"{error}\nMend that, then reload this page.")


class Frames(Private):
    async def post(self, key: str) -> None:
        """A figure's plan or, given the wanted settings and the count of stills, some frames."""
        try:
            request = json.loads(self.request.body)
            self.write(await self.deck.call("answer" if request else "plan", key, *request))
        except (click.ClickException, ValueError, TypeError) as error:
            self.refuse(400, error)


class Asset(web.RequestHandler):
    def get(self, name: str) -> None:
        if name not in markup.ASSETS:
            raise web.HTTPError(404)
        # Windows may call a script text/plain, which a browser would refuse.
        kind = mimetypes.MimeTypes().guess_type(name)[0]
        self.set_header("Content-Type", kind or "font/ttf")
        self.write(markup.ASSETS[name].read_bytes())


async def serve(path: Path, port: int, open_browser: bool) -> None:
    """Run the lesson, then serve its slides to this computer alone, until interrupted."""
    try:
        sockets = netutil.bind_sockets(port, "127.0.0.1")
    except OSError as error:
        raise click.ClickException(f"Port {port}: {error}. Choose another --port.") from error
    task = asyncio.current_task()
    signal.signal(signal.SIGTERM, lambda *_: task and task.cancel())  # so that the kernel stops too
    deck = Deck(path)
    async with deck.kernel:
        await deck.page()
        routes: Any = [
            ("/", Page, {"deck": deck}),
            (r"/figure/(\w+)", Frames, {"deck": deck}),
            ("/static/(.+)", Asset),
        ]
        application = web.Application(routes, log_function=lambda _: None)
        httpserver.HTTPServer(application).add_sockets(sockets)
        address = f"http://127.0.0.1:{sockets[0].getsockname()[1]}/?token={deck.token}"
        click.echo(f"The slides are at {address}\nPress Ctrl+C to stop.")
        if open_browser:  # some browsers do not return until they are closed
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        try:
            while True:
                await asyncio.sleep(1)  # Windows notices Ctrl+C only when the loop wakes
        finally:
            async with deck.turn:  # not in the middle of a request
                await deck.kernel.aclose()
