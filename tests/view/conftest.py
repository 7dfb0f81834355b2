"""Small runs of the program that UNDULA_PROGRAM names, shared by the tests of one session."""

import platform
import shutil
from collections.abc import Iterator
from pathlib import Path

import pytest
from browser import chromium
from playwright.sync_api import Browser
from scenes import ELASTIC, FLUID, HOSTILE, run_scene


@pytest.fixture(scope="session")
def browser() -> Iterator[Browser]:
    if not shutil.which("chromium") and platform.freedesktop_os_release()["ID"] != "debian":
        pytest.skip("chromium is not on PATH, and only on Debian does scripts/test install it")
    with chromium() as started:
        yield started


@pytest.fixture(scope="session")
def elastic(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return run_scene(tmp_path_factory.mktemp("elastic"), ELASTIC)


@pytest.fixture(scope="session")
def fluid(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return run_scene(tmp_path_factory.mktemp("fluid"), FLUID)


@pytest.fixture(scope="session")
def hostile(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return run_scene(tmp_path_factory.mktemp("hostile"), HOSTILE, out="<b>it's $HOME", status=3)
