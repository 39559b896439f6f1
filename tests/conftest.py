"""Fixtures for every test: a private home, no real keyring, samples, and the outside evidence."""

import gc
import os
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from filelock import FileLock
from support import tiers
from support.disk import copy_of
from support.pdf import rendering

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

_SHARED = Path(__file__).resolve().parents[2] / "shared"


def pytest_ignore_collect(collection_path, config):
    """The quick tier need not import the tests that it would only deselect."""
    is_folder_of_tests = collection_path.parent == Path(__file__).parent
    if config.option.markexpr == "quick" and is_folder_of_tests:
        return f"{collection_path.name}/" not in tiers.QUICK or None
    return None


@pytest.hookimpl(tryfirst=True)  # Before -m chooses by the markers.
def pytest_collection_modifyitems(items):
    for item in items:
        name = item.nodeid.removeprefix("tests/")
        if name.startswith(tiers.PDF):
            item.add_marker("pdf")
        is_slow = name.startswith(tiers.SLOW) or "qtbot" in item.fixturenames
        if name.startswith(tiers.QUICK) and not is_slow and not item.get_closest_marker("pdf"):
            item.add_marker("quick")
    # Side by side, these go to one worker, which lays out their shared specimens once.
    of_the_pdf = {item.path for item in items if item.get_closest_marker("pdf")}
    items.sort(key=lambda item: item.path not in of_the_pdf)


def pytest_collection_finish():
    gc.freeze()  # Each full collection would otherwise go through every imported library.
    gc.set_threshold(50_000)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """Unlike a fixture, this also covers the setting up of wider fixtures."""
    is_of_the_pdf = item.get_closest_marker("pdf") is not None
    with rendering(real=is_of_the_pdf), pytest.MonkeyPatch.context() as patch:
        if not item.nodeid.removeprefix("tests/").startswith(tiers.DURABLE):
            patch.setattr(os, "fsync", lambda _: None)
        return (yield)


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """No test may read or write the real user's signer, settings or keyring."""
    # `mktemp` would list every earlier test's folder to find the next number.
    homes = tmp_path_factory.getbasetemp() / "homes"
    homes.mkdir(exist_ok=True)
    home = Path(tempfile.mkdtemp(dir=homes))
    monkeypatch.setenv("WORKBENCH_HOME", str(home))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    return home


@pytest.fixture(autouse=os.name == "nt")
def links_or_skip(monkeypatch):
    """Windows lets few users make a link, and Wine says that it made one when it did not."""

    def link(path, *arguments, make=Path.symlink_to, **options):
        with suppress(OSError):
            make(path, *arguments, **options)
        # pytest links its newest temporary folder under such a name, and can do without.
        if not path.is_symlink() and not path.name.endswith("current"):
            pytest.skip("no symbolic link can be made here")

    monkeypatch.setattr(Path, "symlink_to", link)


@pytest.fixture(scope="session")
def shared():
    if not _SHARED.is_dir():
        pytest.skip("the outside evidence is not beside this checkout")
    return _SHARED


@pytest.fixture(scope="session")
def copy_sample(tmp_path_factory):
    """Copies a sample project to a path. Each is built once a run, whichever worker asks first."""
    from workbench.samples.build import create_sample

    base = tmp_path_factory.getbasetemp()
    built = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "built-samples"
    built.mkdir(exist_ok=True)

    def copy(name, target):
        with FileLock(built / f"{name}.lock"):
            if not (built / name).exists():
                create_sample(name, built / name)
        return copy_of(built / name, target)

    return copy


@pytest.fixture
def session(tmp_path):
    from workbench.actions.session import Session

    with Session.create(tmp_path / "project") as opened:
        yield opened
