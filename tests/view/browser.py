"""Opens a local page in Debian's headless Chromium, with software WebGL and no network."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

FLAGS = [
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    # Only WebGL goes through the software GPU, on which the rest would be far slower.
    "--disable-gpu-compositing",
    "--disable-gpu-rasterization",
    "--disable-accelerated-2d-canvas",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-pings",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]


@contextmanager
def chromium() -> Iterator[Browser]:
    program = shutil.which("chromium")
    if program is None:
        raise RuntimeError("chromium is not on PATH; it is Debian's package of that name")
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=program, args=FLAGS)
        yield browser
        browser.close()


@contextmanager
def opened(
    browser: Browser, path: Path, size: tuple[int, int], *, autoplay: bool = False, before: str = ""
) -> Iterator[Page]:
    """Fails if the page logs an error, opens a dialog or asks for anything but its own file."""
    context = browser.new_context(
        viewport={"width": size[0], "height": size[1]},
        reduced_motion="no-preference" if autoplay else "reduce",
        offline=True,
    )
    context.set_default_timeout(120_000)
    page = context.new_page()
    address = path.resolve().as_uri()
    problems: list[str] = []
    page.on("console", lambda line: problems.append(line.text) if line.type == "error" else None)
    page.on("pageerror", lambda error: problems.append(error.stack or error.message))
    page.on("dialog", lambda dialog: problems.append(f"dialog: {dialog.message}"))
    page.on("request", lambda asked: problems.append(asked.url) if asked.url != address else None)
    if before:
        page.add_init_script(before)
    try:
        page.goto(address)
        settle(page)
        yield page
    finally:
        context.close()
        assert not problems, problems


def settle(page: Page) -> None:
    """Waits until what has been asked for is drawn."""
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def scrub(page: Page, frame: int) -> None:
    page.fill("#scrub", str(frame))
    settle(page)
