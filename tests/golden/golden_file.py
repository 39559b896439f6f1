"""Reads and writes the golden file, and says which changes the rules version forbids."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from golden.stories import SEPARATOR, story_of

FOLDER = Path(__file__).parent
RESULTS = FOLDER / "results.txt"
PIN = "golden.json"
"""In the folder of each kept release."""

_HEAD = """\
# What the rules give for each scenario. Written by tests/golden/write_results.py: do not edit.
# A scenario that is "like" another lists only what differs, and "-" marks a line that it lacks.
rules version: """
_LACKING = "-"


@dataclass(frozen=True)
class Golden:
    rules_version: int
    scenarios: dict
    """By name, the lines of each."""

    @classmethod
    def parse(cls, text):
        head, *sections = text.rstrip("\n").split("\n\n== ")
        scenarios = {}
        for section in sections:
            name, *rows = section.split("\n")
            own = dict(row.split(": ", 1) for row in rows)
            lines = scenarios[own.pop("like")] | own if "like" in own else own
            scenarios[name] = {key: value for key, value in lines.items() if value != _LACKING}
        return cls(int(head.rpartition(" ")[2]), scenarios)

    def text(self):
        sections, firsts, previous = [f"{_HEAD}{self.rules_version}"], {}, ""
        for name, lines in self.scenarios.items():
            first = firsts.setdefault(name.partition(SEPARATOR)[0], name)
            like = previous if story_of(previous) == story_of(name) else first
            if like != name:
                lines = {"like": like} | _difference(self.scenarios[like], lines)
            sections.append("\n".join([f"== {name}", *(f"{k}: {v}" for k, v in lines.items())]))
            previous = name
        return "\n\n".join(sections) + "\n"

    def pin(self):
        """What a release keeps, so that editing the golden file cannot change its results."""
        digests = {name: _digest(lines) for name, lines in self.scenarios.items()}
        return {"rules_version": self.rules_version, "scenarios": digests}

    def subjects(self, noun):
        """Each finding code or metric name, with the values that it has in any scenario."""
        found = {}
        for lines in self.scenarios.values():
            for key, value in lines.items():
                if key.startswith(f"{noun} "):
                    found.setdefault(key.split()[1], set()).add(value)
        return found


def _difference(old, new):
    changed = {key: value for key, value in new.items() if old.get(key) != value}
    return changed | {key: _LACKING for key in old if key not in new}


def _digest(lines):
    return hashlib.sha256(json.dumps(lines, sort_keys=True).encode()).hexdigest()[:16]


def read_golden():
    return Golden.parse(RESULTS.read_text("utf-8"))


def pin_of(release):
    """The first release was kept before there was a golden file, so its pin lies here."""
    path = FOLDER / "0.1.0.json" if str(release) == "0.1.0" else release.folder / PIN
    return json.loads(path.read_text("utf-8"))


def departures(golden, pin):
    """The pinned scenarios that have other results or are gone, with no higher rules version."""
    if golden.rules_version > pin["rules_version"]:
        return []
    now = golden.pin()["scenarios"]
    return [name for name, digest in pin["scenarios"].items() if now.get(name) != digest]


def obstacle_to_writing(new, old, pins):
    """Why `new` may not take the place of `old`; empty where it may."""
    released = max(pin["rules_version"] for pin in pins)
    if new.rules_version < max(released, old.rules_version):
        return "RULES_VERSION cannot go down."
    if new.rules_version > released:
        return ""
    changed = dict.fromkeys(name for pin in (old.pin(), *pins) for name in departures(new, pin))
    if not changed:
        return ""
    return (
        f"Rules version {new.rules_version} is released, and these scenarios would change or go. "
        "Put the rule back, or raise RULES_VERSION.\n  " + "\n  ".join(changed)
    )
