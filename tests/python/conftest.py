import os

import pytest
from support import BALL

import undula

# A plug-in that is named but does not load fails the tests instead of skipping them.
HAS_CUDA = "UNDULA_CUDA_PLUGIN" in os.environ or len(undula.devices()) > 1


@pytest.fixture
def cuda():
    if not HAS_CUDA:
        pytest.skip("built without the CUDA Toolkit")
    return "cuda"


@pytest.fixture(params=["cpu", "cuda"])
def backend(request):
    return request.getfixturevalue("cuda") if request.param == "cuda" else "cpu"


@pytest.fixture(scope="session")
def scene():
    return undula.parse_scene(BALL)


@pytest.fixture
def batch(scene, backend):
    return undula.Batch(scene, backend=backend)
