"""No rule changes unless the rules version is raised. docs/formats.md says what to do then."""

import pytest
from golden.golden_file import departures, pin_of, read_golden
from golden.source_codes import finding_codes
from golden.stories import play, stories, story_of
from support.formats.releases import releases

from workbench.decision.assessment import RULES_VERSION

STORIES = stories()
ADVICE = (
    "If a rule was meant to change, raise RULES_VERSION, unless it was raised since the last "
    "release. Then, or after adding a scenario, run tests/golden/write_results.py."
)


@pytest.fixture(scope="module")
def golden():
    return read_golden()


@pytest.mark.parametrize("name", STORIES)
def test_the_rules_give_the_golden_results(golden, name, tmp_path):
    results = play(name, STORIES[name], tmp_path)
    assert list(results) == [each for each in golden.scenarios if story_of(each) == name], ADVICE
    for scenario, lines in results.items():
        assert lines == golden.scenarios[scenario], f"{scenario}. {ADVICE}"


def test_the_file_is_for_these_stories_and_this_version(golden):
    assert golden.rules_version == RULES_VERSION, ADVICE
    assert set(map(story_of, golden.scenarios)) == STORIES.keys(), ADVICE


@pytest.mark.parametrize("release", releases(), ids=str)
def test_a_released_version_keeps_its_results(golden, release):
    pin = pin_of(release)
    assert pin["rules_version"] == release.promised("release")["RULES_VERSION"] <= RULES_VERSION
    assert departures(golden, pin) == [], ADVICE


def test_every_finding_code_is_raised_by_a_scenario(golden):
    raised, in_source = golden.subjects("finding").keys(), finding_codes()
    assert [codes for codes in in_source if not codes & raised] == [], "Add a scenario."
    assert raised - set().union(*in_source) == set(), "source_codes.py does not see these."


def test_every_metric_is_measured_by_a_scenario(golden):
    def kind(name):
        """The pilot names its metrics after lanes and classes."""
        return f"pilot.*.{name.rpartition('.')[2]}" if name.startswith("pilot.") else name

    metrics = golden.subjects("metric")
    measured = (n for n, values in metrics.items() if any(v[:4] != "not-" for v in values))
    assert set(map(kind, metrics)) - set(map(kind, measured)) == set()
