"""view.html in a browser. `opened` fails a test on any console error or network request."""

import io
import shlex
from pathlib import Path

import numpy as np
from browser import opened, scrub, settle
from numpy.typing import NDArray
from PIL import Image
from playwright.sync_api import Browser, Page
from scenes import HOSTILE_NAMES, summary, undula

DESKTOP = (860, 600)
PHONE = (360, 640)

# The corners of a part's triangles as the player has placed them, in the scene's coordinates.
DRAWN = """(part) => {
  const mesh = player.view.parts.meshes[part];
  const { sources } = data.film.forms[data.film.parts[part].form].split;
  const points = [];
  sources.forEach((source, i) => {
    const point = new THREE.Vector3().fromBufferAttribute(mesh.geometry.attributes.position, i);
    points[source] = mesh.localToWorld(point).add(player.view.origin).toArray();
  });
  return points;
}"""

Pixels = NDArray[np.int64]


def picture(page: Page) -> Pixels:
    """The 3D view on the screen, without the legends."""
    settle(page)
    shot = page.locator("#view").screenshot(style="#legends { visibility: hidden }")
    return np.asarray(Image.open(io.BytesIO(shot)).convert("RGB"), dtype=np.int64)


def changed(before: Pixels, after: Pixels) -> int:
    return int((np.abs(before - after).max(axis=2) > 20).sum())


def leaning(pixels: Pixels, more: int, less: int) -> int:
    """How many pixels have much more of one channel than of another."""
    return int((pixels[..., more] - pixels[..., less] > 70).sum())


def click_point(page: Page, world: int) -> None:
    x, y = page.evaluate(f"sweep.panels[0].points[data.summary.worlds.indexOf({world})]")
    page.locator("#scatters canvas").first.click(position={"x": x, "y": y})


def test_an_elastic_run_draws_scrubs_orbits_and_plays(browser: Browser, elastic: Path) -> None:
    red, blue = 0, 2
    with opened(browser, elastic / "view.html", DESKTOP) as page:
        start = picture(page)
        assert leaning(start, blue, red) > 500  # At rest the bodies are blue.
        assert leaning(start, red, blue) == 0

        scrub(page, 12)
        assert page.inner_text("#clock") == "0.1200 s"
        bent = picture(page)
        assert changed(start, bent) > 500
        assert leaning(bent, red, blue) > 20
        assert "Deformation" in page.inner_text("#legends")

        page.select_option("#world", "2")
        other = picture(page)
        assert changed(bent, other) > 100
        for part, name in enumerate(["ball", "board"]):
            # Modes and coordinates have 16 bits each, and displacements are below 0.1 m.
            expected = np.load(elastic / f"vertices_{name}.npy")[2, 12]
            np.testing.assert_allclose(page.evaluate(DRAWN, part), expected, rtol=0, atol=2e-5)
        kinetic = np.load(elastic / "energy.npy")[2, 12, 0]
        force = np.linalg.norm(np.load(elastic / "contact_force.npy")[2, 12, 0])
        assert force > 0
        for plot, value in [("#energy", kinetic), ("#force", force)]:
            assert float(page.locator(f"{plot} b").first.inner_text()) == float(f"{value:.3g}")

        page.mouse.move(200, 200)
        page.mouse.down()
        page.mouse.move(260, 220)
        page.mouse.up()
        assert changed(other, picture(page)) > 2000

        page.click("#play")
        page.wait_for_function("() => document.getElementById('scrub').value != 12")
        page.keyboard.press("Enter")
        assert page.inner_text("#play") == "Play"
        settle(page)
        paused = page.inner_text("#clock")
        settle(page)
        assert page.inner_text("#clock") == paused


def test_a_fluid_run_shows_faces_and_a_slice_on_a_phone(browser: Browser, fluid: Path) -> None:
    red, green, blue = 0, 1, 2
    with opened(browser, fluid / "view.html", PHONE) as page:
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE[0]
        page.select_option("#slice", "-1")
        scrub(page, 3)
        faces = picture(page)
        assert leaning(faces, red, blue) > 50  # Sampled faces are amber, and the others teal.
        assert leaning(faces, green, red) > 50
        assert "interpolated" in page.inner_text("#legends")
        drawn = page.evaluate(DRAWN, 0) + page.evaluate(DRAWN, 1)
        expected = np.load(fluid / "vertices_fish.npy")[0, 3]
        np.testing.assert_allclose(drawn, expected, rtol=0, atol=1e-6)  # Single precision.

        page.uncheck("#faces")
        bare = picture(page)
        assert leaning(bare, red, blue) == 0
        page.select_option("#slice", label="xy")
        assert changed(bare, picture(page)) > 2000

        layer, speeds = page.evaluate("""() => {
          const { slice } = player.view.flow;
          const samples = Array.from({ length: slice.size[0] * slice.size[1] }, (_, i) => i);
          return [slice.layer, samples.map((i) => fieldValue(slice, "speed", 3, i))];
        }""")
        flow = np.linalg.norm(np.load(fluid / "fluid_velocity.npy")[0, 3, :, :, layer], axis=-1)
        # A component is within 1/127 of the peak.
        np.testing.assert_allclose(speeds, flow.T.ravel(), rtol=0, atol=flow.max() * 3**0.5 / 127)

        page.select_option("#world", "1")
        page.select_option("#field", "pressure")
        page.click("#play")
        page.wait_for_function("() => document.getElementById('scrub').value != 3")
        assert "Pressure" in page.inner_text("#legends")


def test_names_stay_text_and_failed_worlds_are_marked(browser: Browser, hostile: Path) -> None:
    failed = next(int(row["world"]) for row in summary(hostile) if row["status"] != "ok")
    with opened(browser, hostile / "view.html", PHONE, autoplay=True) as page:
        page.wait_for_function("() => document.getElementById('scrub').value != 0")
        page.select_option("#world", str(failed))
        scrub(page, 2)
        assert page.locator("img, h1 b").count() == 0
        assert page.inner_text("h1") == hostile.name
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE[0]
        for name in HOSTILE_NAMES:
            for place in ["#force", "#varied", "#scatters"]:
                assert name in page.inner_text(place)
        assert "Failed with status" in page.inner_text("#failure")
        assert "2 failed" in page.inner_text("#shown")

        page.select_option("#outcome", "first_energy")
        click_point(page, 0)
        command = shlex.split(page.inner_text("#picked code"))
        assert command[:4] == ["undula", "view", str(hostile), "--world"]


def test_without_webgl_it_says_so_and_a_point_names_its_replay(
    browser: Browser, elastic: Path, tmp_path: Path
) -> None:
    no_webgl = """
      const original = HTMLCanvasElement.prototype.getContext;
      HTMLCanvasElement.prototype.getContext = function (kind) {
        return kind === "2d" ? original.call(this, kind) : null;
      };"""
    with opened(browser, elastic / "view.html", DESKTOP, before=no_webgl) as page:
        assert page.is_visible("#no-webgl")
        page.locator("#energy canvas").click()
        assert 5 < int(page.input_value("#scrub")) < 15
        click_point(page, 1)
        assert page.input_value("#world") == "1"
        click_point(page, 5)
        command = shlex.split(page.inner_text("#picked code"))
    undula(*command[1:], "--out", tmp_path / "five.html")
    with opened(browser, tmp_path / "five.html", DESKTOP, before=no_webgl) as page:
        assert page.locator("#world option").all_inner_texts() == ["5"]
