"""A run's report.json and REPORT.md in a scrubbed pack, written from its scrubbed record."""

import re
from collections.abc import Iterator

from pydantic import TypeAdapter

from workbench.base.formatting import day
from workbench.base.jsonio import readable
from workbench.model.evidence.run import Run, StepResult
from workbench.report import words
from workbench.rules.sprint.sprint import Sprint
from workbench.rules.trials.trial import Trial

_RUN = TypeAdapter(Run)
_MARKUP = re.compile(r"[\\`*<>|!]|(?<=\])[(\[:]")


def picture_path(sha256: str) -> str:
    return f"data/images/{sha256}.png"


def report_json(trial: Trial) -> bytes:
    judged = {
        "scrubbed": True,
        "case": trial.case_id or None,
        "standing": trial.status,
        "outcome": trial.outcome,
        "judgement": trial.judgement,
        "violated_expectation": words.stop_text(trial) or None,
        "record": trial.found,
    }
    return readable(
        judged | {"run": _RUN.dump_python(trial.run, mode="json", exclude_defaults=True)}
    )


def report_markdown(trial: Trial, sprint: Sprint) -> bytes:
    return "\n".join([*_lines(trial, sprint), ""]).encode()


def _plain(text: str) -> str:
    """Escape Markdown. Approved text is other people's, and must not become a link or a picture."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def _lines(trial: Trial, sprint: Sprint) -> Iterator[str]:
    run = trial.run
    yield from (f"# Run {run.id}", "", "Rebuilt from the scrubbed record of this run.", "")
    fields = {
        "Reference": run.reference,
        "Case": trial.case_id,
        "Started": day(run.started_at) if run.started_at else "",
        "Reported": run.reported.label,
        "The tool's own outcome": str(words.tool_cell(trial)),
        "Outcome": str(words.outcome_cell(trial)),
        "Standing": trial.status.label,
        "Violated expectation": words.stop_text(trial),
        "Effect verdicts": words.effects_text(trial, sprint),
        "Record": words.record_cell(trial).text,
        "Model calls": words.number(run.model_calls),
        "Time": words.seconds(run.latency_s),
    }
    yield from (f"- {label}: {_plain(text)}" for label, text in fields.items() if text)
    if run.steps:
        yield from ("", "| Step | Result | Identity | Effects | Time | Screenshots |")
        yield "|---" * 6 + "|"
        yield from map(_step_row, run.steps)


def _step_row(step: StepResult) -> str:
    shots = {"before": step.before, "after": step.after}
    links = [f"[{when}](../../images/{sha256}.png)" for when, sha256 in shots.items() if sha256]
    cells = (
        _plain(step.step_id),
        "Skipped" if step.skipped else "Done" if step.ok else "Stopped",
        step.identity.label if step.identity else "",
        ", ".join(effect.verdict for effect in step.effects),
        words.seconds(step.seconds),
        " ".join(links),
    )
    return f"| {' | '.join(cell or words.NONE for cell in cells)} |"
