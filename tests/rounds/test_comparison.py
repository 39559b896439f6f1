"""What a comparison says of two assessments, in its JSON and in the report."""

import pytest
from support.packs import report_of, signed_off
from support.rounds import statuses
from support.scene import RULING, Scene

from workbench.decision.comparison import compare
from workbench.decision.comparison_json import comparison_json
from workbench.decision.outline import outline_of, without_hidden
from workbench.document.text import all_text
from workbench.model.evidence.bundle import Step
from workbench.model.history import History
from workbench.model.project.rounds import EarlierRound
from workbench.report.sections.changes import TITLE, changes


def compared(old, new):
    return compare(outline_of(old.assess()), outline_of(new.assess()))


def between(old, new):
    return comparison_json(compared(old, new))


def lossy():
    return Scene().add("verified", "wrong", case="large", times=3)


def test_like_assessments_differ_in_nothing():
    found = between(Scene(), Scene())
    assert not any(found[part] for part in ("triggers", "plan", "blockers", "conditions"))
    listed = [*found["steps"], *found["cases"], *found["metrics"].values()]
    assert len(listed) > 10 and {entry["status"] for entry in listed} == {"same"}


def test_steps_are_added_removed_changed_or_only_covered_differently():
    def with_steps(**prints):
        scene = Scene()
        more = [Step(id=name, fingerprint=value) for name, value in prints.items()]
        return scene.bundle(steps=[*scene.bundles[0].steps, *more])

    new = with_steps(fill="b", confirm="c").step("save", identity="absent")
    found = between(with_steps(fill="a", wait="w"), new)
    assert statuses(found, "steps") == {
        "wait": "removed",
        "confirm": "added",
        "fill": "changed",
        "save": "coverage-changed",
        "open": "same",
    }
    assert found["metrics"]["sprint.identity_coverage"]["new"]["value"] == 0


@pytest.mark.parametrize(
    ("before", "found", "times", "expected"),
    [
        ("wrong", "right", 3, "mended"),
        ("wrong", "right", 2, "pending"),
        ("wrong", "wrong", 1, "still-failing"),
        ("right", "wrong", 1, "newly-failing"),
        ("right", "right", 3, "same"),
        ("wrong", "right", 0, "removed"),
    ],
)
def test_a_case_is_mended_only_by_its_full_trials(before, found, times, expected):
    old = Scene().add("verified", before, case="large", times=3)
    new = Scene().add("verified", found, case="large", times=times)
    assert statuses(between(old, new), "cases")["large"] == expected


def test_an_accepted_halt_with_a_partial_record_is_a_condition_and_no_failing_case():
    new = Scene().add("halt-refuted", "wrong", fault="duplicate_submission", case="late", times=3)
    found = between(Scene(), new)
    assert statuses(found, "cases")["late"] == "added" and found["blockers"] == []
    assert statuses(found, "conditions", "code") == {"halt-left-wrong-record": "new"}


def test_a_case_mended_by_an_exclusion_says_so():
    new = Scene().add("verified", "right", case="large", times=3)
    new.add("failure", case="large").say(exclusion=RULING)
    assert "3 trials, 1 adverse excluded" in all_text(list(changes(compared(lossy(), new))))


def test_a_blocker_is_not_closed_by_missing_evidence():
    def blockers(new):
        return statuses(between(lossy(), new), "blockers", "code")

    assert blockers(Scene())["silent-incorrect-success"] == "closed"
    assert blockers(Scene().without("healthy"))["silent-incorrect-success"] == "pending"
    assert blockers(lossy())["silent-incorrect-success"] == "open"


def test_conditions_are_closed_open_or_new():
    old = Scene().set({"deployment.open_items": [{"text": "Deputy"}, {"text": "Backup"}]})
    items = [{"text": "Deputy", "closed": True}, {"text": "Backup"}]
    new = Scene().set({"deployment.open_items": items, "decision.conditions": [{"text": "Watch"}]})
    found = statuses(between(old, new), "conditions", "text")
    assert found == {"Deputy": "closed", "Backup": "open", "Watch": "new"}


def test_rates_come_with_their_intervals():
    def with_cases(ending, found):
        scene = Scene()
        for number in range(20):
            scene.add(ending, found, case=f"case-{number}")
        return scene

    near = between(lossy(), Scene())["metrics"]["sprint.verified_rate"]
    assert (near["old"]["numerator"], near["old"]["denominator"]) == (3, 6)
    assert near["old"]["low"] == pytest.approx(0.1876, abs=1e-4)  # Wilson, for six inputs.
    assert near["intervals_overlap"] is True
    sides = (with_cases("halt", "nothing"), with_cases("verified", "right"))
    assert between(*sides)["metrics"]["sprint.verified_rate"]["intervals_overlap"] is False
    assert "The intervals are apart" in all_text(list(changes(compared(*sides))))


def test_a_relaxed_target_is_listed():
    found = between(Scene(), Scene().set({"plan.targets.verified_rate": 0.5}))
    assert found["plan"] == [
        {"title": "Verified rate", "old": "90%", "new": "50%", "relaxed": True}
    ]


def test_placeholders_of_two_packs_are_never_taken_for_one_name():
    def scrubbed(found, application):
        scene = Scene().add("verified", found, case="[name 1]", times=3)
        scene.set({"identification.application": application})
        scene.step("save", fingerprint=f"salted-{found}")
        return without_hidden(outline_of(scene.assess()))

    comparison = compare(scrubbed("wrong", "[masked 1]"), scrubbed("right", "[masked 2]"))
    found = comparison_json(comparison)
    assert "[name 1]" not in statuses(found, "cases") and found["triggers"] == []
    assert set(statuses(found, "steps").values()) == {"same"}
    assert "Scrubbing hid the name of 1 case" in " ".join(all_text(list(changes(comparison))))


def test_the_report_has_the_part_only_in_a_later_round_and_a_draft_recommends_nothing():
    def part(assessment):
        found = [section for section in report_of(assessment).sections if section.title == TITLE]
        return " ".join(all_text(found))

    assert part(Scene().assess()) == ""
    scene = Scene().add("verified", "right", case="large", times=3)
    scene.history = History(
        earlier=EarlierRound(outline=outline_of(signed_off(lossy()), "ab" * 32))
    )
    assert "From no-go to a draft" in part(scene.assess())
    text = part(signed_off(scene))
    assert "From no-go to go" in text and "3 of 3 silently incorrect" in text and "ab" * 32 in text
