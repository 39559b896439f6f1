"""What was kept of each release."""

import json
import zipfile
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from workbench.decision.assessment import RULES_VERSION
from workbench.decision.assessment_json import to_json
from workbench.model import migrations as project_versions
from workbench.pack.format import PACK_VERSION

RELEASES = Path(__file__).resolve().parents[2] / "compat" / "releases"


def versions():
    return {
        "FORMAT_VERSION": project_versions.FORMAT_VERSION,
        "PACK_VERSION": PACK_VERSION,
        "RULES_VERSION": RULES_VERSION,
    }


def results_of(session):
    return {"digest": session.assessment.inputs_digest, "status": to_json(session.assessment)}


@dataclass(frozen=True)
class Release:
    folder: Path

    def __str__(self):
        return self.folder.name

    def promised_text(self, name):
        with zipfile.ZipFile(self.folder / "promised.zip") as archive:
            return archive.read(name).decode() if name in archive.namelist() else None

    def promised(self, name):
        """None for what came with a later release."""
        text = self.promised_text(f"{name}.json")
        return text and json.loads(text)

    @property
    def made(self):
        return datetime.fromisoformat(self.promised("release")["made"])

    @property
    def has_earlier_rules(self):
        return self.promised("release")["RULES_VERSION"] < RULES_VERSION

    def names(self, part):
        return sorted(path.stem for path in (self.folder / part).glob("*.zip"))

    def pack(self, name):
        return self.folder / "packs" / f"{name}.zip"

    def unpack(self, name, target):
        with zipfile.ZipFile(self.folder / f"{name}.zip") as archive:
            archive.extractall(target)
        return target


def releases():
    """The oldest first."""
    found = (Release(path.parent) for path in RELEASES.glob("*/promised.zip"))
    return sorted(found, key=lambda release: release.made)
