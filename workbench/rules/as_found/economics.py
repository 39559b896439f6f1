"""The economics as they stood while they missed an agreed threshold."""

from workbench.base.formatting import listing
from workbench.model.facts import Facts
from workbench.model.project.economics import Economics
from workbench.model.project.project import Project
from workbench.rules.as_found.ruling import RulingSummary
from workbench.rules.finding import refs
from workbench.rules.sprint.economics import LABELS, OPTIONAL, inputs_of
from workbench.rules.sprint.economics_findings import misses_threshold, unattributed_inputs

_WORDS = {"source": "", "date": None}


def blocking_figures(economics: Economics) -> Economics | None:
    """Give the figures alone, where they are complete, attributed and under a threshold."""
    if set(unattributed_inputs(economics)).difference(OPTIONAL) or not misses_threshold(economics):
        return None
    inputs = {name: given.model_copy(update=_WORDS) for name, given in inputs_of(economics).items()}
    return Economics(**inputs, thresholds=economics.thresholds)


def restore_economics(project: Project, facts: Facts) -> tuple[Project, list[RulingSummary]]:
    """Put back the last figures that blocked, where today's do not."""
    now = project.economics
    earlier = [e.replaced_economics for e in facts.history.timeline if e.replaced_economics]
    if not earlier or misses_threshold(now):
        return project, []
    restored = (_with_figures(now, figures) for figures in reversed(earlier))
    then = next(filter(misses_threshold, restored), None)
    if then is None:
        return project, []
    names = [name for name in (*LABELS, "thresholds") if getattr(then, name) != getattr(now, name)]
    labels = listing(LABELS.get(name, "a threshold").lower() for name in names)
    keys = (f"{name}.value" if name in LABELS else "thresholds.net_monthly" for name in names)
    ruling = RulingSummary(
        f"{labels} changed after the economics had missed what was agreed",
        refs("field", (f"economics.{key}" for key in keys)),
    )
    return project.model_copy(update={"economics": then}), [ruling]


def _with_figures(now: Economics, figures: Economics) -> Economics:
    """An optional input that had not been given yet stays, since filling it in is no ruling."""
    inputs = {
        name: getattr(now, name).model_copy(update=was.model_dump(exclude=set(_WORDS)))
        for name, was in inputs_of(figures).items()
        if not (name in OPTIONAL and was.value is None)
    }
    return now.model_copy(update=inputs | {"thresholds": figures.thresholds})
