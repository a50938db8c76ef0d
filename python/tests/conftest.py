import os
import shutil
import sysconfig
import tempfile
from pathlib import Path

import pandas as pd
import psutil
import pytest

import lacuna

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


@pytest.fixture(scope="session")
def examples():
    return EXAMPLES


@pytest.fixture(scope="session")
def command():
    """The binary that the package runs."""
    installed = shutil.which("lacuna", path=sysconfig.get_path("scripts"))
    return os.environ.get("LACUNA_BINARY") or installed


@pytest.fixture(scope="session")
def countries():
    return pd.read_csv(EXAMPLES / "countries.csv")


@pytest.fixture(scope="session")
def saved(countries, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "countries.lacuna"
    lacuna.train(countries, path).close()
    return path


@pytest.fixture
def model(saved):
    with lacuna.load(saved) as loaded:
        yield loaded


@pytest.fixture
def leftovers(tmp_path, monkeypatch):
    """A function that lists the children and temporary files made since the test began."""
    folder = tmp_path / "temporary"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    before = psutil.Process().children()
    return lambda: [c for c in psutil.Process().children() if c not in before] + [*folder.iterdir()]
