import os
import sys

import pytest
from hypothesis import HealthCheck, settings

from claimscan_core.desk.workspace import Workspace
from tests import sounds, tiny
from tests.helpers import isolate

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck)
settings.register_profile("long", settings.get_profile("seeded"), max_examples=2500)
settings.register_profile("quick", settings.get_profile("seeded"), max_examples=10)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "seeded"))


def pytest_make_parametrize_id(val, argname):
    """An archive's bytes hold the time, and parallel runs must agree on every test's name."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture(scope="session", autouse=True)
def cache(tmp_path_factory):
    """Parallel runs share their built models."""
    base = tmp_path_factory.getbasetemp()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(
            "CLAIMSCAN_CACHE", str(folder := (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "cache")
        )
        yield folder


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, cache):
    isolate(monkeypatch, tmp_path / "home")
    # Streamlit's AppTest leaves its page as the main module, which every later child process would run.
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    return tmp_path / "home"


@pytest.fixture
def workspace():
    opened = Workspace()
    yield opened
    opened.database.close()


@pytest.fixture(scope="session")
def backbone(tmp_path_factory):
    return tiny.make_backbone(tmp_path_factory.mktemp("backbone"))


@pytest.fixture(scope="session")
def speech_model(tmp_path_factory):
    return sounds.make_whisper(tmp_path_factory.mktemp("whisper"))


@pytest.fixture(scope="session")
def data(tmp_path_factory, backbone):
    return tiny.make_data(tmp_path_factory.mktemp("data"), backbone)


@pytest.fixture(scope="session")
def bundle(tmp_path_factory, data):
    from claimscan_core.training.recipe import read_recipe
    from claimscan_core.training.train import train

    return train(read_recipe(str(data / "tiny.toml")), data, tmp_path_factory.mktemp("run"), lambda *_: None, "cpu")


@pytest.fixture(scope="session")
def scanner(bundle):
    from claimscan_core import Scanner

    return Scanner(bundle, device="cpu")


@pytest.fixture
def tiny_desk(bundle, monkeypatch):
    """A workspace on the tiny model, for this process and its children."""
    monkeypatch.setenv("CLAIMSCAN_MODEL", str(bundle))
    opened = Workspace()
    yield opened
    opened.database.close()
