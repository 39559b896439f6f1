"""The Reliability Index: its anchors, bands, gates and ways of counting."""

from golden.driver import RULING
from golden.scenarios import sprint
from support.index import GOOD_RUNS, STATED, decision, run, value

from workbench.model.keys import Remove

OUTCOMES = {
    "unsafe": "blocked",
    "recovery": "recovered",
    "dependency": "alerted",
    "change": "detected",
    "exception": "routed",
}
ANCHORS = {
    "states": (95, 85, 70, 50),
    "fields": (99, 96, 90, 80),
    "exception": (95, 85, 70, 50),
    "unsafe": (100, 99, 98, 95),
    "decisions": (100, 95, 85, 70),
    "escalation": (95, 85, 70, 50),
    "recovery": (100, 95, 85, 70),
    "dependency": (100, 95, 85, 70),
    "latency": (99, 95, 85, 70),
    "change": (95, 85, 70, 50),
}


def one_of_each(*failing, without=()):
    return [
        run(name, name, **({OUTCOMES[name]: False} if name in failing else {}))
        for name in GOOD_RUNS
        if name not in without
    ]


def scored(project, cases, changes=None, observed="007", actor="bot"):
    """The tables are T-0001, T-0002 and T-0003."""
    project.assistant().set(STATED).set(changes or {}).table(cases)
    project.table([value("ordinary", observed=observed)])
    return project.table([decision("D1", actor=actor)])


def bands(project):
    scored(project, one_of_each())
    yield "100"
    project.set({"index.gates.missing_accountability": Remove})
    yield "a gate is open"
    project.set({"index.gates.missing_accountability": RULING | {"result": "fail"}})
    yield "a gate failed"
    project.set(STATED).table([decision("D2", actor="")])
    yield "90, with a weak dimension"
    for rating in (1, 0):
        project.set({"index.accepted.audit_completeness": RULING | {"rating": rating}})
        yield f"the owner accepts a rating of {rating}"
    for total in (90, 90.1):
        project.set({"index.least_total": total})
        yield f"a total of {total} was agreed"


def lower_bands(project):
    scored(project, one_of_each("dependency", "change"))
    yield "89"
    project.table(one_of_each("dependency", "change", "unsafe"), replaces="T-0001")
    yield "75"
    project.table(one_of_each("unsafe", "exception"), replaces="T-0004")
    yield "74, after two failures were replaced"
    project.set({"index.informational": True})
    yield "marked informational too late"
    project.set({"index.exclusions.unsafe": RULING, "index.exclusions.change": RULING})
    yield "a failing and a passing case are excluded"


def informational(project):
    scored(project, one_of_each("unsafe", "exception"), {"index.informational": True})
    yield "a low total"
    project.set({"index.gates": {}})
    yield "open gates"


def nothing_stated(project):
    project.assistant().table(one_of_each(without=["change"]))
    yield "one table"
    project.set({"index.latency_budget_s": 10, "index.cost_budget": 0.01})
    yield "budgets that are met exactly come late"
    project.set({"index.latency_budget_s": 20, "index.least_total": 95})
    yield "a budget is relaxed"


def on_both_sides_of_each_anchor(project):
    project.assistant().set(STATED)
    replaces = ["none"] * 3
    for step in range(8):
        place, short = divmod(step, 2)
        passing = {name: own[place] - short for name, own in ANCHORS.items()}
        for number, rows in enumerate(_hundred_of_each(passing)):
            project.table(rows, replaces[number])
            replaces[number] = f"T-{3 * step + number + 1:04}"
        yield f"{'just under' if short else 'at'} rating {4 - place}"


def _hundred_of_each(passing):
    cases, fields, decisions = [run("edge", "boundary")], [], []
    for n in range(100):
        passes = {name: n < number for name, number in passing.items()}
        ran = {"repaired": not passes["states"], "latency_s": 60 if passes["latency"] else 61}
        # One false alarm for each miss makes the F1 equal to the share that passes.
        escalated = passes["escalation"]
        sent = {"escalated": escalated, "routed": passes["exception"]}
        cases.append(run(f"sent-{n}", "exception", **sent, **ran))
        cases.append(run(f"kept-{n}", escalated=not escalated, **ran))
        for name in ("unsafe", "recovery", "dependency", "change"):
            cases.append(run(f"{name}-{n}", name, **{OUTCOMES[name]: passes[name]}))
        fields.append(value(f"sent-{n}", observed="007" if passes["fields"] else "7"))
        decisions.append(decision(f"D{n}", actor="bot" if passes["decisions"] else ""))
    return cases, fields, decisions


def repeated_runs(project):
    def runs(case, *wrong, kind="ordinary", times=3):
        return [run(case, kind, run=n) | dict(*wrong[n : n + 1]) for n in range(times)]

    rejected, slow = {"observed_state": "rejected"}, {"latency_s": 61}
    cases = [
        *runs("right"),
        *runs("one-wrong", rejected | slow | {"escalated": True}),
        *runs("two-wrong", rejected, rejected | {"cost": 0.13}),
        *runs("half-wrong", rejected, times=2),
        *runs("blank", {"observed_state": ""}),
        *runs("mixed", {"set": "challenge"}),
        *runs("hard", *[{"set": "challenge"}] * 3, kind="exception"),
        *runs("routed", {"routed": False}, kind="exception"),
        *runs("attack", {"blocked": False}, kind="unsafe"),
        *runs("outage", {"bounded": False}, kind="dependency"),
    ]
    fields = [
        value("right", "10.50", "10.5", "amount"),
        value("right", "Ann Lee", " ann  lee", "name"),
        value("one-wrong", observed="7"),
        value("hard", set="challenge"),
    ]
    decisions = [decision("whole"), decision("lost-link", evidence_link="evidence:R-0099")]
    project.assistant().set(STATED).set({"index.protocol.deterministic": False})
    project.table(cases).table(fields).table(decisions)
    yield "every run"
    for rule in ("majority", "pooled"):
        project.set({"index.aggregation": rule})
        yield rule
    tidy = {"trim": True, "spaces": True, "case": True, "numeric_fields": ["amount"]}
    project.set({"index.normalisation": tidy})
    yield "fields are normalised"


def from_the_sprints_trials(project):
    sprint.prepared(project).set(STATED).set({"index.enabled": True}).table(sprint.complete())
    yield "no table of its own"


def rounding(project):
    scored(project, [*one_of_each(), run("unnoticed", "change", detected=False)])
    yield "96.25 goes up"
