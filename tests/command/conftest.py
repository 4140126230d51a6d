import os

import pytest

OIDN = os.environ.pop("VOXLUME_OIDN", None)


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def oidn(monkeypatch):
    """Only the tests that ask for it get the denoiser that VOXLUME_OIDN names."""
    if OIDN is None:
        pytest.skip("VOXLUME_OIDN is not set")
    monkeypatch.setenv("VOXLUME_OIDN", OIDN)
