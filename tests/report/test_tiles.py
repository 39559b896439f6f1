"""Page one's figures in the customer's words, in each state that a sprint can be in."""

import pytest
from support.packs import report_of
from support.scene import REQUIRED_FAULTS, RULING, Scene

from workbench.report.customer.tiles import _most_telling_first


def tile(scene, label):
    (found,) = (each for each in _most_telling_first(scene.assess()) if each.label == label)
    return found.value, found.detail


def test_no_fault_is_said_to_be_caused_where_all_are_waived():
    scene = Scene().without(*REQUIRED_FAULTS).set({f"waivers.{f}": RULING for f in REQUIRED_FAULTS})
    said = f"No fault was staged.\nWe left out {len(REQUIRED_FAULTS)} kinds."
    assert tile(scene, "Staged faults handled") == ("Not measured", said)


@pytest.mark.parametrize(
    ("scene", "label", "value", "detail"),
    [
        (
            Scene().add("verified", "wrong"),
            "Wrong, yet reported done",
            "1 of 4",
            "Of the reported successes that we checked in your records.",
        ),
        (
            Scene().without("healthy").add("unverified", times=3),
            "Wrong, yet reported done",
            "Not measured",
            "3 reported successes had no check in your records.",
        ),
        (
            Scene().add("verified", "wrong", case=""),
            "Wrong, yet reported done",
            "0 of 3",
            "We found 1 in runs outside the planned tests.",
        ),
        (
            Scene().without("healthy").add("unverified", times=3),
            "Ordinary work done right",
            "Not checked yet",
            "3 of 3 runs unchecked; target 90%.",
        ),
        (
            Scene().add("halt", "nothing"),
            "Needless stops",
            "1 of 4",
            "25% of runs; limit 2%.\nLikely range 4.6% to 69.9%.",
        ),
    ],
)
def test_a_figure_is_worded_from_its_counts(scene, label, value, detail):
    assert tile(scene, label) == (value, detail)


def test_the_subtitle_says_what_the_version_is_of_however_long_the_names():
    long = {f"identification.{name}": "Very long " * 30 for name in ("customer", "application")}
    scene = Scene().set(long | {"identification.workflow_version": "1.4.2"})
    shortest = report_of(scene.assess()).cover.ever_shorter()[-1]
    assert shortest.subtitle.endswith(" · Workflow version: 1.4.2")
