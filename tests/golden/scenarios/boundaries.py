"""Each of the sprint's rules, just inside and just outside its boundary."""

from collections import Counter
from functools import partial

from support.boundaries.qualifying import CONDITIONS, NOTES
from support.boundaries.stopping import BLOCKERS, GAPS
from support.scene import Scene


def baseline(project):
    project.show(Scene())
    yield "go"


def _both_sides(inside, outside, project):
    project.show(inside(Scene()))
    yield "inside"
    project.show(outside(Scene()))
    yield "outside"


def _by_code():
    """A code's rows are numbered in order, so a new one goes after the others."""
    seen, stories = Counter(), {}
    for code, inside, outside in (*BLOCKERS, *GAPS, *CONDITIONS, *NOTES):
        seen[code] += 1
        stories[f"{code} {seen[code]}"] = partial(_both_sides, inside, outside)
    return stories


STORIES = _by_code()
