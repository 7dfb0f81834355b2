"""Takes the pictures of the docs. scripts/screenshots runs it."""

import argparse
import io
from pathlib import Path

from browser import chromium, opened, scrub, settle
from PIL import Image, ImageOps
from playwright.sync_api import Page


def zoom(page: Page, clicks: int) -> None:
    page.hover("#view")
    for _ in range(clicks):
        page.mouse.wheel(0, -100)


def save(page: Page, path: Path) -> None:
    page.evaluate("document.activeElement.blur()")
    settle(page)
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    ImageOps.posterize(picture, 6).save(path, optimize=True)  # Six bits make a far smaller file.


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="holds the runs `demo` and `human`")
    parser.add_argument("images", type=Path)
    arguments = parser.parse_args()
    with chromium() as browser:
        with opened(browser, arguments.results / "demo" / "view.html", (1200, 850)) as page:
            page.select_option("#gain", "5")
            scrub(page, 44)  # The third bounce.
            page.check("#follow")
            zoom(page, 18)
            save(page, arguments.images / "view.png")
        with opened(browser, arguments.results / "human" / "view.html", (1100, 600)) as page:
            scrub(page, 16)
            page.check("#follow")
            zoom(page, 8)
            save(page, arguments.images / "view-fluid.png")


if __name__ == "__main__":
    main()
