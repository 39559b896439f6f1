"""Making the sample assistant: agree and freeze, import, conclude, sign off."""

import json
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from workbench.actions.importing.import_plan import import_paths
from workbench.actions.rulings import freeze_plan
from workbench.actions.session import Session
from workbench.actions.sign_off import sign_off
from workbench.base.csvio import to_csv
from workbench.base.progress import Progress
from workbench.samples.assistant import beis, harness, index, pilot
from workbench.samples.assistant.part import Row
from workbench.samples.statements import review_the_text, state
from workbench.samples.story import AssistantStory

_PARTS = (index.part, pilot.part, harness.part, beis.part)


def build_assistant(
    session: Session, story: AssistantStory, scratch: Path, today: date, progress: Progress
) -> None:
    progress.report("Generating the test results")
    parts = [part(today) for part in _PARTS]
    state(session, "Agree the plan", story.before_trials)
    session.edit("Agree the methods", {k: v for part in parts for k, v in part.agreed.items()})
    configuration = scratch / "support-assistant-synthetic.json"
    configuration.write_text(json.dumps(story.configuration, indent=2), "utf-8")
    import_paths(session, [configuration], progress, kind="bundle")
    freeze_plan(session)

    results = scratch / "test-results-synthetic"
    results.mkdir()
    for part in parts:
        for kind, rows in part.tables.items():
            (results / f"{kind}.csv").write_bytes(_as_csv(rows))
    import_paths(session, [results], progress)

    progress.report("Signing off")
    state(session, "Complete the report", story.after_trials)
    session.edit("Conclude", {k: v for part in parts for k, v in part.concluded.items()})
    sign_off(session, story.signer.name, story.signer.role)
    review_the_text(session, {text for part in parts for text in part.withheld_texts()})


def _as_csv(rows: Sequence[Row]) -> bytes:
    names = list(dict.fromkeys(name for row in rows for name in row))
    cells = ([row.get(name) for name in names] for row in rows)
    worded = (["yes" if c is True else "no" if c is False else c for c in row] for row in cells)
    return to_csv([names, *worded])
