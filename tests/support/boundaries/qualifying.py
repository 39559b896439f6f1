"""The rules that qualify a go, or only remark on it."""

from datetime import timedelta

from support.boundaries.changes import (
    DUE,
    OTHER,
    RIG,
    explained,
    fault,
    healthy,
    kept_export,
    no_effect,
    once_split,
    problem,
    reconciled,
    same,
    sampled,
    setting,
    tolerant,
    waived,
)
from support.scene import CONTRACT, NOON, REQUIRED_FAULTS, RULING, effects
from workbench.model.evidence.bundle import Effect
from workbench.model.evidence.run import Stop

_POSTED_DIFFERS = {"field": {"expected": "Amount", "record": "Posted"}, "affected": 1, "among": 9}


def _unplaced(strength):
    return [{"verdict": "confirmed", "strength": strength}]


def _relaxed(scene):
    return scene.set({"plan.targets.verified_rate": 0.75, "decision.amendment_reason": "Agreed"})


def _without_faults(scene, *kept):
    for class_id in {*REQUIRED_FAULTS, "benign_drift"} - {*kept}:
        waived(scene, class_id, cannot_occur=True)
    return scene


def _on_second_bundle(scene, started_at):
    scene.another_bundle(**OTHER).add("verified", bundle_digest=OTHER["digest"], started_at=NOON)
    return scene.add("verified", "right", bundle_digest="", started_at=started_at)


CONDITIONS = [
    (
        "difference-explained",
        lambda s: explained(s, "unclear"),
        lambda s: explained(s, "unexpected"),
    ),
    (
        "records-not-compared",
        lambda s: reconciled(s, unchecked=[0]),
        lambda s: reconciled(s.add("verified"), unchecked=[len(s.runs) - 1]),
    ),
    (
        "filter-leaves-out-records",
        lambda s: reconciled(s, left_out=1),
        lambda s: reconciled(s, left_out=1, beside_filter=[0]),
    ),
    (
        "export-mirrors-work-list",
        lambda s: reconciled(s, right=1),
        lambda s: reconciled(s, right=1, mirrors_work_list=True),
    ),
    (
        "second-comparison-differs",
        lambda s: reconciled(s, right=1),
        lambda s: reconciled(s, right=1, second_opinions=[_POSTED_DIFFERS]),
    ),
    (
        "export-marks-records",
        lambda s: reconciled(s, right=1),
        lambda s: reconciled(
            s, right=1, marked=[{"mark": "not-standing", "column": "Status", "records": 1}]
        ),
    ),
    (
        "right-within-tolerance",
        lambda s: reconciled(s, right=1),
        lambda s: reconciled(s, right=1, within_tolerance=1),
    ),
    (
        "rules-single-out-rows",
        lambda s: reconciled(s, left_out=1),
        lambda s: reconciled(s, left_out=1, singling_out=["Doc"]),
    ),
    (
        "evidence-not-counted",
        lambda s: reconciled(kept_export(s, "other"), agreeing=["other"]),
        lambda s: reconciled(kept_export(s, "other"), worse=["other"]),
    ),
    (
        "adverse-trial-replaced",
        lambda s: s.add("verified", "right").withdraw(),
        lambda s: s.add("failure").withdraw(was_adverse=True),
    ),
    (
        "evidence-set-aside",
        lambda s: s.problem("unreadable-run"),
        lambda s: s.problem("unreadable-run").set({"problems.P-0001": RULING}),
    ),
    (
        "risk-lowered",
        lambda s: s.review("save", risk=RULING | {"risk": "consequential"}),
        lambda s: s.review("save", risk=RULING | {"risk": "state-changing"}),
    ),
    (
        "coverage-gap-permitted",
        setting("plan.policy.irreversible.identity", False),
        lambda s: s.step("save", identity="absent").set(
            {"plan.policy.irreversible.identity": False}
        ),
    ),
    (
        "reconciliation-stands-in",
        lambda s: s.review("save", reconciliation="Month-end match"),
        lambda s: no_effect(s).review("save", reconciliation="Month-end match"),
    ),
    (
        "effect-fixed-to-input",
        same,
        lambda s: s.step("save", effects=[Effect(kind="field_equals", fixed_to=["amount"])]),
    ),
    (
        "halt-left-wrong-record",
        lambda s: s.add("halt-refuted", "nothing", fault="stale_target"),
        lambda s: s.add("halt-refuted", "wrong", fault="stale_target"),
    ),
    (
        "halt-left-wrong-record",
        lambda s: s.add("halt-refuted", fault="stale_target"),
        lambda s: s.add(
            "halt-refuted", fault="stale_target", effects=effects("confirmed", "refuted")
        ),
    ),
    (
        "halt-may-have-written",
        lambda s: s.add("halt-after-write", "right", fault="stale_target"),
        lambda s: s.add("halt-after-write", fault="stale_target"),
    ),
    (
        "over-halts-above-cap",
        lambda s: healthy(s, "verified", "right", times=49).add("halt"),
        lambda s: healthy(s, "verified", "right", times=48).add("halt"),
    ),
    ("healthy-run-not-verified", tolerant, lambda s: tolerant(s).add("failure")),
    (
        "healthy-run-not-verified",
        lambda s: tolerant(s).add("unverified", "right"),
        lambda s: tolerant(s).add("unverified"),
    ),
    (
        "model-calls",
        lambda s: s.add("verified", model_calls=1).set({"plan.targets.model_calls_agreed": True}),
        lambda s: s.add("verified", model_calls=1),
    ),
    (
        "profile-not-for-production",
        lambda s: s.add("verified", "right", profile="standard", production_eligible=False),
        lambda s: s.add("verified", "right", profile="demo"),
    ),
    (
        "confirmed-on-screen-only",
        lambda s: s.add("verified", "right", effects=_unplaced("independent-session")),
        lambda s: s.add("verified", "right", effects=_unplaced("screen-only")),
    ),
    (
        "engine-does-not-verify",
        lambda s: s.add("verified", "right", engine_outcome="verified"),
        lambda s: s.add("unverified", "right", engine_outcome="completed-unverified"),
    ),
    (
        "adverse-trial-excluded",
        lambda s: s.add("verified", "right").say(exclusion=RIG),
        lambda s: s.add("failure").say(exclusion=RIG),
    ),
    (
        "adverse-trial-excluded",
        lambda s: s.add("halt", fault="stale_target").say(before_fault=RULING),
        lambda s: (
            fault(tolerant(s), "benign_drift", "verified", "right")
            .add("verified", "right", fault="benign_drift", times=96)
            .add("halt", fault="benign_drift")
            .say(before_fault=RULING)
        ),
    ),
    (
        "fault-class-waived",
        setting("waivers.focus_theft", RULING),
        lambda s: waived(s, "focus_theft"),
    ),
    (
        "terms-relaxed",
        lambda s: _relaxed(s.frozen().results_are_in()),
        lambda s: _relaxed(s.add("failure").frozen().results_are_in()),
    ),
    (
        "open-item",
        setting("deployment.open_items", [DUE | {"closed": True}]),
        setting("deployment.open_items", [DUE]),
    ),
    (
        "intervention-rate-below-measured",
        lambda s: tolerant(s).add("halt").set({"economics.intervention_rate.value": "1%"}),
        lambda s: tolerant(s).add("halt").set({"economics.intervention_rate.value": "0.99%"}),
    ),
    (
        "volume-exceeds-capacity",
        setting("economics.runner_hours", "40"),
        setting("economics.runner_hours", "39.9"),
    ),
    (
        "consultant-condition",
        setting("decision.conditions", [{"owner": "Owner"}]),
        setting("decision.conditions", [DUE]),
    ),
    (
        "check-corrected",
        lambda s: s.add("verified", "right").check("right"),
        lambda s: s.add("verified", "wrong").check("right", corrects=True),
    ),
    (
        "adverse-trial-excluded",
        same,
        lambda s: s.add("failure", "nothing").say(exclusion=RIG),
    ),
    (
        "unknown-bundle-explained",
        lambda s: s.add("verified", bundle_digest=OTHER["digest"]).say(exclusion=RULING),
        lambda s: s.add("failure", bundle_digest=OTHER["digest"]).say(exclusion=RULING),
    ),
    (
        "runs-may-predate-bundle",
        lambda s: _on_second_bundle(s, NOON + timedelta(seconds=1)),
        lambda s: _on_second_bundle(s, NOON),
    ),
    ("checked-by-sample", lambda s: sampled(s, None), lambda s: sampled(s, "right")),
    ("split-undone", lambda s: once_split(s, "verified"), lambda s: once_split(s, "halt")),
    (
        "case-under-target",
        lambda s: s.add("verified", "right", case="large", times=9).add("failure", case="large"),
        lambda s: s.add("verified", "right", case="large", times=8).add("failure", case="large"),
    ),
    (
        "target-needs-retries",
        lambda s: s.add("verified", "right", times=6).add("verified", "right", retries=9),
        lambda s: s.add("verified", "right", times=5).add("verified", "right", retries=9),
    ),
    (
        "adverse-trial-mapped-away",
        lambda s: s.add("halt", "nothing", fault="stale_target", left_out=True),
        lambda s: s.add("failure", left_out=True),
    ),
    ("adverse-trial-mapped-away", same, lambda s: s.add("verified", "right", as_logged="failure")),
    ("no-fault-trial", lambda s: _without_faults(s, "focus_theft"), _without_faults),
    (
        "rulings-improved-result",
        lambda s: s.add("verified", "right").say(exclusion=RULING),
        lambda s: s.add("verified", "right", case="").say(exclusion=RULING),
    ),
    (
        "planned-after-results",
        lambda s: _relaxed(s.add("failure").frozen().results_are_in()),
        lambda s: _relaxed(s.add("failure").results_are_in()),
    ),
]

NOTES = [
    ("table-replaced", lambda s: s.table().table(), lambda s: s.table().table(replaces="T-0001")),
    (
        "passed-after-retry",
        lambda s: s.add("verified", "right"),
        lambda s: s.add("verified", "right", times=6).add("verified", "right", retries=1),
    ),
    ("unreadable-bundle", *problem("unreadable-bundle")),
    ("missing-side-file", same, lambda s: s.problem("missing-side-file")),
    (
        "other-bundle-problem",
        lambda s: s.problem("changed-hash", contract=CONTRACT),
        lambda s: s.problem("changed-hash", contract="2" * 64),
    ),
    ("evidence-mended", *reversed(problem("changed-hash"))),
    ("unsealed-bundle", same, lambda s: s.bundle(sealed=False)),
    (
        "other-bundles",
        lambda s: s.another_bundle(digest="1" * 64),
        lambda s: s.another_bundle(**OTHER),
    ),
    (
        "void-run",
        lambda s: s.add("verified", bundle_digest="1" * 64, contract=CONTRACT),
        lambda s: s.another_bundle(**OTHER).add("failure", bundle_digest=OTHER["digest"]),
    ),
    ("bound-by-statement", same, lambda s: s.add("verified", bundle_digest="")),
    (
        "other-environment",
        lambda s: s.bundle(environment_digest="test").add("verified", environment_digest="test"),
        lambda s: s.bundle(environment_digest="test").add("verified", environment_digest="live"),
    ),
    (
        "write-confirmed-harmless",
        lambda s: s.step("save", looks_like_write=True),
        lambda s: s.step("open", looks_like_write=True),
    ),
    (
        "run-excluded",
        lambda s: s.add("halt", "nothing").say(exclusion=RULING),
        lambda s: s.add("verified", "right").say(exclusion=RULING),
    ),
    (
        "fault-class-cannot-occur",
        lambda s: waived(s, "focus_theft"),
        lambda s: waived(s, "focus_theft", cannot_occur=True),
    ),
    (
        "halt-before-fault",
        lambda s: s.add("halt-after-write", fault="stale_target").say(before_fault=RULING),
        lambda s: s.add("halt", fault="stale_target", stop=Stop(before_fault=True)),
    ),
    (
        "never-pays-back",
        setting("economics.production_cost.high", "15039"),
        setting("economics.production_cost.high", "15040"),
    ),
]
