"""Naming the record that a run of the engine worked on, for the customer's edition.

The project keeps no input, since one may be a password. That edition holds each run's report as it
was imported, so the name is read from there when the edition is written.
"""

from collections.abc import Iterable
from operator import attrgetter

from workbench.base.jsonio import parse_json
from workbench.decision.assessment import Assessment
from workbench.readers.flow.input_masking import may_be_secret
from workbench.storage.content_store import ContentStore

_MOST_RUNS = 400
_LONGEST = 40


def item_names(assessment: Assessment, store: ContentStore) -> dict[str, str]:
    """Give by run id the input by which an adverse run's effects find their record."""
    sprint = assessment.sprint
    if not (chosen := sprint.binding.chosen):
        return {}
    secret = {parameter.name for parameter in chosen.bundle.parameters if parameter.secret}
    effects = (effect for step in sprint.steps for effect in step.classed.step.effects)
    keys = [key for effect in effects for key in effect.selector if key not in secret]
    # A loop works on several records, and its report does not say which of them is wrong.
    trials = (t for t in sprint.trials if t.is_adverse and len(t.run.inputs) == 1)
    gravest = sorted(trials, key=attrgetter("concern"))[:_MOST_RUNS] if keys else []
    stored = store.among({t.run.report_sha256 for t in gravest if not t.run.is_table_row})
    names = {
        trial.id: _name_in(store.read(trial.run.report_sha256), keys)
        for trial in gravest
        if trial.run.report_sha256 in stored and not trial.run.reference
    }
    return {run_id: name for run_id, name in names.items() if name}


def _name_in(report: bytes, keys: Iterable[str]) -> str:
    inputs = parse_json(report).get("params") or {}
    for key in keys:
        value = inputs.get(key)
        text = str(value).strip() if type(value) in (str, int) else ""
        if 0 < len(text) <= _LONGEST and text.isprintable() and not may_be_secret(text, [key]):
            return text
    return ""
