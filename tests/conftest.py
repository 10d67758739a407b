import gc

import pytest
from hypothesis import settings

from benchmarks.measuring import SHARED  # which also confines the libraries' threads

settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")
gc.set_threshold(100_000)  # by default, a third of the screens' tests would go to collecting


@pytest.fixture
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the outside data in ../shared")
    return SHARED


@pytest.fixture(autouse=True)
def private_folders(tmp_path_factory, monkeypatch):
    for name in "XDG_STATE_HOME", "XDG_CONFIG_HOME":
        monkeypatch.setenv(name, str(tmp_path_factory.mktemp("xdg")))


@pytest.fixture(autouse=True)
def closed_screens(private_folders):
    yield
    from tests.driver import Driver

    for driver in Driver.running[::-1]:
        driver.close()


@pytest.fixture
def run(capsys):
    """Call the command line; gives the status, standard output and standard error."""
    from subtui.cli.main import main

    def call(*arguments):
        return main(list(map(str, arguments))), *capsys.readouterr()

    return call
