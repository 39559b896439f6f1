"""Making the sample assistant: agree and freeze, import, conclude, sign off."""

import json
from datetime import date
from pathlib import Path

from workbench.actions.importing.import_plan import import_paths
from workbench.actions.rulings import freeze_plan
from workbench.actions.session import Session
from workbench.actions.sign_off import sign_off
from workbench.base.progress import Progress
from workbench.samples.assistant import beis, harness, index, pilot
from workbench.samples.statements import review_the_text, state
from workbench.samples.story import AssistantStory
from workbench.samples.tables import write_table


def build_assistant(
    session: Session, story: AssistantStory, scratch: Path, today: date, progress: Progress
) -> None:
    progress.report("Generating the test results")
    piloted = pilot.generate(story.pilot_lanes, story.signer.name)
    tables = index.tables(today) | piloted.tables | harness.tables(today) | beis.tables(today)
    state(session, "Agree the plan", story.before_trials)
    session.edit("Record the draws", piloted.draws)
    configuration = scratch / "support-assistant-synthetic.json"
    configuration.write_text(json.dumps(story.configuration, indent=2), "utf-8", newline="\n")
    import_paths(session, [configuration], progress, kind="bundle")
    freeze_plan(session)

    results = scratch / "test-results-synthetic"
    results.mkdir()
    for kind, rows in tables.items():
        write_table(results / f"{kind}.csv", rows)
    import_paths(session, [results], progress)

    progress.report("Signing off")
    state(session, "Complete the report", story.after_trials)
    session.edit("Adjudicate", piloted.adjudications)
    sign_off(session, story.signer.name, story.signer.role)
    withheld = story.withheld.items()
    texts = {row.get(name) for kind, names in withheld for row in tables[kind] for name in names}
    review_the_text(session, texts)
