"""Sliders and dragged points in real JupyterLab: the peers' figure, and every lesson.

Prints Markdown tables. `slider_probe.py` defines the columns.
"""

import argparse
import asyncio
import contextlib
import json
import shutil
import statistics
import tempfile
import threading
import time
from pathlib import Path

from playwright.sync_api import sync_playwright
from slider_probe import SETTLE, WATCH, jupyterlab, measure, run_all

HERE = Path(__file__).parent
PEERS = [HERE / f"peers/with_{name}.ipynb" for name in ("live", "bqplot", "ipympl", "interact")]
LESSONS = sorted((HERE.parents[1] / "notebooks").glob("0*.ipynb"))
HAND_MS = 300  # from one control to the next
# Times the moves of a held point, and counts the steps that a dragged slider really takes.
POINTER = """
addEventListener('pointermove', e => { probe.input = e.timeStamp }, true);
let place;
const where = e => e.target.parentElement.style.transform;
addEventListener('mousedown', e => { probe.steps = 0; place = where(e) }, true);
addEventListener('mousemove', e => {
  if (!e.isTrusted && where(e) !== place) { probe.steps++; place = where(e) }
});
"""


@contextlib.contextmanager
def distant(address, round_trip):
    """A loopback relay to `address` that holds every byte for half the round trip, each way."""
    loop = asyncio.new_event_loop()

    async def pipe(reader, writer):
        with contextlib.suppress(OSError):
            while data := await reader.read(1 << 20):
                loop.call_later(round_trip / 2, writer.write, data)
        loop.call_later(round_trip, writer.close)

    async def relay(reader, writer):
        far_reader, far_writer = await asyncio.open_connection(*address[7:].split(":"))
        await asyncio.gather(pipe(reader, far_writer), pipe(far_reader, writer))

    threading.Thread(target=loop.run_forever, daemon=True).start()
    starting = asyncio.start_server(relay, "127.0.0.1", 0)
    server = asyncio.run_coroutine_threadsafe(starting, loop).result()
    yield f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}" if round_trip else address
    loop.call_soon_threadsafe(server.close)


def delay_to_picture(page, act):
    """Milliseconds from an input to the last change of the picture, or None if none came."""
    page.evaluate("probe.paints = []")
    act()
    seen = page.evaluate(SETTLE, [120, 1500])
    return seen["paints"][-1] - seen["input"] if seen["paints"] else None


def median(times):
    times = [time for time in times if time is not None]
    return round(statistics.median(times), 1) if times else None


def step(page, handle):
    """Press the arrow key that moves a slider towards the middle of its track."""
    low, high, now = (float(handle.get_attribute(f"aria-value{k}")) for k in ("min", "max", "now"))
    handle.focus()
    page.keyboard.press("ArrowRight" if now <= (low + high) / 2 else "ArrowLeft")


def after_another(page, slider):
    """Key to picture just after another control of the figure has moved; None if it has none."""
    box = slider.locator("xpath=ancestor::*[contains(@class, 'rl-live')]")
    handle = slider.locator(".noUi-handle")
    siblings = slider.locator("xpath=preceding-sibling::* | following-sibling::*")
    others = [
        *siblings.locator(".noUi-handle").all(),
        *box.locator(".point, input, select, .widget-toggle-button:not(.mod-active)").all(),
    ]
    if not others:
        return None
    other, times = others[0], []
    for _ in range(3):
        page.evaluate("probe.paints = []")
        if other.get_attribute("role") == "slider":
            step(page, other)
        elif other.evaluate("e => e.matches('.point, select')"):
            other.press("ArrowUp" if other.evaluate("e => e.selectedIndex") else "ArrowDown")
        else:
            other.click()
        page.wait_for_timeout(HAND_MS)
        page.wait_for_function("probe.paints.length")  # or the other control did not move
        times.append(delay_to_picture(page, lambda: step(page, handle)))
    return median(times)


def drag(page, point):
    """Median milliseconds from a move of the mouse to the picture, while a point is held."""
    point.evaluate("e => e.scrollIntoView({block: 'center'})")
    page.wait_for_timeout(1500)
    point.hover()
    box = point.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.down()
    moves = (lambda k=k: page.mouse.move(x - 3 * k, y + k) for k in range(1, 13))
    times = [delay_to_picture(page, move) for move in moves]
    page.mouse.up()
    return median(times)


def drags(page, box):
    """A figure's point, dragged with its sliders at their low ends and then at their high ends."""
    for key in "Home", "End":
        for handle in box.locator(".noUi-handle").all():
            handle.press(key)
        yield drag(page, box.locator(".point").first)


def visit(browser, notebook, round_trip, steps):
    """The seconds of Run All, a row for each slider, and the delay of each dragged point."""
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    page.add_init_script(WATCH + POINTER)
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(shutil.copytree(notebook.parent, Path(scratch) / "root"))
        with jupyterlab(root, Path(scratch)) as (near, token), distant(near, round_trip) as address:
            page.goto(f"{address}/lab/tree/{notebook.name}?token={token}")
            seconds, sliders = run_all(page), []
            for slider in page.locator(".widget-slider:visible").all():
                row = {"slider": slider.locator(".widget-label").text_content()}
                row |= measure(page, slider, steps)
                row["shown"] = page.evaluate("100 * Math.min(1, probe.paints.length / probe.steps)")
                sliders.append(row | {"after_ms": after_another(page, slider)})
            boxes = page.locator(".rl-live", has=page.locator(".point")).all()
            points = [delay for box in boxes for delay in drags(page, box)]
            page.close()
            time.sleep(round_trip)
    return {"name": notebook.stem, "seconds": seconds, "sliders": sliders, "points": points}


def spread(values, worst=max):
    values = [value for value in values if value is not None]
    return f"{statistics.median(values):.0f} ({worst(values):.0f})" if values else "–"


def table(results):
    print("| Notebook | Run All, s | Sliders | Key to picture, ms | Just after another control, ms "
          "| Steps of a drag that got a picture, % | Lag after a drag, ms "
          "| Dragged point, ms |")  # fmt: skip
    print("|---" * 8 + "|")
    for result in results:
        rows = result["sliders"]
        cells = [
            result["name"],
            f"{result['seconds']:.1f}",
            len(rows),
            spread(row["step_ms"] for row in rows),
            spread(row["after_ms"] for row in rows),
            spread((row["shown"] for row in rows), min),
            spread(row["lag_ms"] for row in rows),
            spread(result["points"]),
        ]
        print("| " + " | ".join(map(str, cells)) + " |", flush=True)
    print("\n| Dragging the peers' slider | Pictures a second | The browser's frames a second |")
    print("|---" * 3 + "|")
    for result in results:
        if result["name"].startswith("with_"):
            [row] = result["sliders"]
            print(f"| {result['name']} | {row['drag_fps']:.0f} | {row['screen_fps']:.0f} |")


def main(argv=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebooks", nargs="*", type=Path, default=[*PEERS, *LESSONS])
    parser.add_argument("--delays", nargs="+", type=int, default=[0, 100], help="round trips, ms")
    parser.add_argument("--json", type=Path, help="file for every slider's row")
    args, everything = parser.parse_args(argv), {}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--disable-gpu", "--disable-quic", "--disable-background-networking"],
        )
        for delay in args.delays:
            print(f"\nWith {delay} ms added to each round trip: median (worst) over sliders\n")
            everything[delay] = [
                visit(browser, path, delay / 1000, 20 if path.parent.name == "peers" else 6)
                for path in map(Path.resolve, args.notebooks)
            ]
            table(everything[delay])
    if args.json:
        args.json.write_text(json.dumps(everything, indent=1))


if __name__ == "__main__":
    main()
