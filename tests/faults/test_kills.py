"""A process is ended in the middle of its writing, and the user comes back to the project.

WORKBENCH_KILLS sets how many kills are shared among the stories, and WORKBENCH_SEED which.
"""

import os
import signal
from itertools import islice
from random import Random

import pytest
from support.faults.killing import KILL, Moment, end_at, moments, survey
from support.faults.stories import NAMES, come_back, listing_of, state_of, story

from workbench.base.staging import clear_abandoned, staging
from workbench.storage.project_folder import is_project

KILLS = int(os.environ.get("WORKBENCH_KILLS", len(NAMES)))
SEED = os.environ.get("WORKBENCH_SEED", "0")


def share_of(name):
    return len(range(NAMES.index(name), KILLS, len(NAMES)))


def end_and_come_back(told, moment, home, by=KILL):
    steps = told.begin(home)
    done = end_at(moment, steps, by)
    hidden = [path.name for path in home.glob(".*")]
    assert by == KILL or not hidden, moment

    # Each acknowledged step is there, and the one under way is whole or absent.
    found = state_of(home)
    if found != told.states[done]:
        done += 1
        assert found == told.states[done], moment

    come_back(home)
    assert state_of(home) == found, moment
    if is_project(home / "project"):
        assert listing_of(home) == told.listings[done], moment

    if steps[done:]:
        for step in steps[done:]:
            step()
        assert state_of(home) == told.states[-1], moment
        come_back(home)
        assert listing_of(home) == told.listings[-1], moment


def chosen(name, told, tmp_path, count, **options):
    changes = survey(told.begin(tmp_path / "try-0"))
    return enumerate(islice(moments(changes, Random(f"{SEED} {name}"), **options), count), start=1)


@pytest.mark.parametrize("name", NAMES)
def test_a_kill_at_a_seeded_moment_loses_nothing(name, base, tmp_path):
    told = story(name, base)
    for number, moment in chosen(name, told, tmp_path, max(1, share_of(name))):
        end_and_come_back(told, moment, tmp_path / f"try-{number}")


@pytest.mark.parametrize(
    ("name", "moment"),
    [
        ("sign-off", Moment("os.rename .project.json.#.partial", 2)),
        ("sign-off", Moment("open .project.next.json.#.partial", 2)),
        ("save", Moment("os.rename .project.json.#.partial", 4)),
        ("import-folder", Moment("open journal.jsonl", 1)),
        ("export-folder", Moment("os.rename .pack.#.partial", 1)),
        ("create", Moment("open journal.jsonl", 1, size=40)),
    ],
    ids=[
        "signed in the journal alone",
        "result stored alone",
        "amended",
        "stored, not recorded",
        "unmoved",
        "torn",
    ],
)
def test_a_kill_at_the_worst_moment_loses_nothing(name, moment, base, tmp_path):
    end_and_come_back(story(name, base), moment, tmp_path / "home")


@pytest.mark.parametrize(
    ("name", "by"), [("export-zip", signal.SIGINT), ("export-folder", signal.SIGTERM)]
)
def test_an_export_that_is_stopped_clears_up_by_itself(name, by, base, tmp_path):
    moment = Moment("os.rename " + {"export-zip": ".pack.zip"}.get(name, ".pack") + ".#.partial", 1)
    end_and_come_back(story(name, base), moment, tmp_path / "home", by)


def test_ctrl_c_once_an_export_is_on_record_keeps_its_key(base, tmp_path):
    told, moment = story("export-with-key", base), Moment("os.remove .importing", 1)
    end_and_come_back(told, moment, tmp_path / "home", signal.SIGINT)


@pytest.mark.parametrize("name", NAMES if len(NAMES) < KILLS else ["save", "import-folder"])
def test_ctrl_c_at_a_seeded_moment_loses_nothing(name, base, tmp_path):
    told = story(name, base)
    for number, moment in chosen(name, told, tmp_path, max(1, share_of(name) // 2), torn=False):
        end_and_come_back(told, moment, tmp_path / f"try-{number}", signal.SIGINT)


def test_what_a_live_process_is_building_is_not_cleared(tmp_path, private_home):
    with staging(tmp_path / "pack") as partial:
        partial.write_text("under way")
        clear_abandoned()
        assert partial.exists()
    assert not [*tmp_path.iterdir(), *(private_home / "unfinished").iterdir()]
