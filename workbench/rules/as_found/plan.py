"""The plan as it was found: its terms, its cases and its waivers before the results came in."""

from contextlib import suppress

from workbench.base.errors import Refusal
from workbench.base.formatting import count, listing, lower_first
from workbench.model.evidence.vocabulary import Substrate
from workbench.model.keys import Remove, changed
from workbench.model.project.deployment import DataClass, Reach
from workbench.model.project.project import Project
from workbench.model.project.trials import CaseStatement
from workbench.rules.amendments import Amendment, Stricter
from workbench.rules.as_found.first_result import FirstResult, since_any_result
from workbench.rules.as_found.ruling import RulingSummary
from workbench.rules.finding import refs
from workbench.rules.sprint.sprint import Sprint


def restore_terms(
    project: Project, amendments: list[Amendment]
) -> tuple[Project, list[RulingSummary], bool]:
    """Put back each term that was relaxed after results, at its strictest.

    The last value says whether that was exact. Terms with no order have no strictest value.
    """
    relaxed = [each for each in amendments if each.relaxed_after_results]
    restored = 0
    for each in relaxed:
        # Terms that were agreed at different times may not fit together.
        with suppress(Refusal):
            value = Remove if each.old_value is None else each.old_value
            project = changed(project, {each.key: value})
            restored += each.term.stricter is not Stricter.UNORDERED
    rulings = [
        RulingSummary(
            f"{lower_first(each.label)} relaxed from {each.old} to {each.new}",
            has_own_condition=True,
            is_plan=True,
        )
        for each in relaxed
    ]
    return project, rulings, restored == len(relaxed)


def restore_waivers(project: Project, first: FirstResult) -> tuple[Project, list[RulingSummary]]:
    """Take back each waiver that was given, or raised to "cannot occur", after the results."""
    ruled_later = {name for entry in first.later for name in entry.waivers}
    waivers, late = {}, []
    for name, waiver in project.waivers.items():
        is_carried = first.is_unrecorded and name not in ruled_later
        then = waiver.cannot_occur if is_carried else first.waivers.get(name)
        if then is not None:
            waivers[name] = waiver.model_copy(update={"cannot_occur": then and waiver.cannot_occur})
        if waivers.get(name) != waiver:
            late.append(name)
    rulings = [
        RulingSummary(
            f"{listing(names).replace('_', ' ')} {what}",
            refs("fault", names),
            not cannot_occur,
            is_plan=True,
        )
        for cannot_occur, what in ((False, "waived"), (True, "said to be impossible here"))
        if (names := [name for name in late if project.waivers[name].cannot_occur is cannot_occur])
    ]
    return project.model_copy(update={"waivers": waivers}), rulings


def restore_substrate(
    project: Project, sprint: Sprint, first: FirstResult
) -> tuple[Project, list[RulingSummary]]:
    """Put back a substrate that was unsaid after the results.

    A remote one requires more faults, and any but a browser bars the managed lane.
    """
    earlier = filter(None, (entry.replaced_substrate for entry in first.later))
    is_browser = sprint.identified.substrate is Substrate.BROWSER
    stricter = (each for each in earlier if each.is_remote or is_browser)
    then = max(stricter, key=lambda each: each.is_remote, default=None)
    if then is None or sprint.identified.is_remote:
        return project, []
    ruling = RulingSummary(f"the substrate changed from {then.label}", is_plan=True)
    return changed(project, {("identification", "substrate"): then}), [ruling]


def restore_exposure(project: Project, sprint: Sprint) -> tuple[Project, list[RulingSummary]]:
    """Put back the most sensitive data class and the most closed reach since the first results."""
    history, chosen = sprint.facts.history, sprint.binding.chosen
    # The results of an earlier round on this bundle were in before this one began.
    was_tested = history.earlier and (
        chosen is None or history.earlier.outline.subject.contract in chosen.contracts
    )
    since = history.timeline if was_tested else since_any_result(sprint.facts)
    earlier = [entry.replaced_exposure for entry in since]
    update, rulings = {}, []
    for name, order in (("data_class", [None, *DataClass]), ("reach", [None, *Reach])):
        now = getattr(project.deployment, name)
        then = max([now, *(getattr(each, name) for each in earlier if each)], key=order.index)
        if then is not now:
            update[name] = then
            text = f"the {name.replace('_', ' ')} was lowered from ‘{then.label}’"
            rulings.append(RulingSummary(text, refs("field", [f"deployment.{name}"]), is_plan=True))
    deployment = project.deployment.model_copy(update=update)
    return project.model_copy(update={"deployment": deployment}), rulings


def restore_cases(
    project: Project, sprint: Sprint, first: FirstResult
) -> tuple[Project, list[RulingSummary]]:
    """Put back each case that was planned when the results came in, and has been dropped since."""
    dropped = {
        name: CaseStatement(fault_class=label.fault_class, expected=label.expected)
        for name, label in first.cases.items()
        if label and name not in sprint.case_by_id
    }
    if not dropped:
        return project, []
    text = f"{count(len(dropped), 'planned case')} dropped ({listing(dropped)})"
    return project.model_copy(update={"cases": project.cases | dropped}), [RulingSummary(text)]
