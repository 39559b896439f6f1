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
from workbench.methods.common.table_rows import csv_value
from workbench.samples.assistant import beis, harness, index, pilot
from workbench.samples.statements import review_the_text, state
from workbench.samples.story import AssistantStory, Row


def build_assistant(
    session: Session, story: AssistantStory, scratch: Path, today: date, progress: Progress
) -> None:
    progress.report("Generating the test results")
    piloted = pilot.generate(story.pilot_lanes, story.signer.name)
    tables = index.tables(today) | piloted.tables | harness.tables(today) | beis.tables(today)
    state(session, "Agree the plan", story.before_trials)
    session.edit("Record the draws", piloted.draws)
    configuration = scratch / "support-assistant-synthetic.json"
    configuration.write_text(json.dumps(story.configuration, indent=2), "utf-8")
    import_paths(session, [configuration], progress, kind="bundle")
    freeze_plan(session)

    results = scratch / "test-results-synthetic"
    results.mkdir()
    for kind, rows in tables.items():
        (results / f"{kind}.csv").write_bytes(_as_csv(rows))
    import_paths(session, [results], progress)

    progress.report("Signing off")
    state(session, "Complete the report", story.after_trials)
    session.edit("Adjudicate", piloted.adjudications)
    sign_off(session, story.signer.name, story.signer.role)
    withheld = story.withheld.items()
    texts = {row.get(name) for kind, names in withheld for row in tables[kind] for name in names}
    review_the_text(session, texts)


def _as_csv(rows: Sequence[Row]) -> bytes:
    names = list(dict.fromkeys(name for row in rows for name in row))
    return to_csv([names, *([csv_value(row.get(name)) for name in names] for row in rows)])
