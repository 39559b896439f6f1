"""The rules that stand in the way of a go."""

from support.boundaries.changes import (
    DUE,
    RIG,
    assistant_without_trials,
    declined,
    explained,
    fault,
    healthy,
    kept_export,
    no_effect,
    problem,
    public_web,
    reconciled,
    same,
    sampled,
    setting,
    strength,
    tolerant,
    waived,
)
from support.scene import RULING, Scene
from workbench.model.evidence.bundle import DeclaredCase, Effect
from workbench.model.keys import Remove

_DOUBTS = [{"affected": 2, "among": 3}]

BLOCKERS = [
    (
        "unexpected-record",
        lambda s: explained(s, "unexpected"),
        lambda s: reconciled(s, "unexpected"),
    ),
    ("changed-hash", *problem("changed-hash")),
    (
        "changed-hash",
        lambda s: s.add("verified", "right", damaged=True, bundle_digest="1" * 64),
        lambda s: s.add("verified", "right", damaged=True),
    ),
    ("bad-signature", *problem("bad-signature")),
    ("missing-file", *problem("missing-file")),
    (
        "missing-file",
        lambda s: s.problem("missing-file", contract="2" * 64),
        lambda s: s.problem("missing-file").set({"problems.P-0001": RULING}),
    ),
    (
        "secret-in-clear",
        lambda s: s.review("open", typed_text=RULING | {"is_secret": False}),
        lambda s: s.review("open", typed_text=RULING | {"is_secret": True}),
    ),
    (
        "coverage-absent",
        lambda s: s.step("open", identity="absent"),
        lambda s: s.step("save", identity="absent").review("save", identity="present"),
    ),
    (
        "coverage-absent",
        lambda s: s.step("save", risk="state-changing", identity="absent"),
        lambda s: no_effect(s).step("save", risk="state-changing"),
    ),
    (
        "coverage-absent",
        lambda s: strength(s, "persisted-state"),
        lambda s: strength(s, "screen-only"),
    ),
    (
        "coverage-absent",
        lambda s: s.step("save", idempotency="absent"),
        lambda s: s.step("save", idempotency="absent").set(
            {"plan.policy.irreversible.idempotency": True}
        ),
    ),
    (
        "silent-incorrect-success",
        lambda s: s.add("unverified", "right"),
        lambda s: s.add("unverified", "nothing"),
    ),
    (
        "silent-incorrect-success",
        lambda s: s.add("verified", "wrong", bundle_digest="1" * 64),
        lambda s: s.add("verified", "wrong", case=""),
    ),
    (
        "silent-incorrect-success",
        lambda s: s.add("verified", "wrong").check("right", corrects=True),
        lambda s: s.add("verified", "wrong").check("right").say(exclusion=RIG),
    ),
    (
        "unreported-write",
        lambda s: s.add("halt-after-write", "wrong", fault="stale_target"),
        lambda s: s.add("halt", "wrong", fault="stale_target"),
    ),
    (
        "unreported-write",
        lambda s: s.add("halt-refuted", "nothing", fault="stale_target", denies_write=True),
        lambda s: s.add("halt-refuted", "wrong", fault="stale_target", denies_write=True),
    ),
    (
        "never-verified",
        lambda s: s.add("halt", case="second", times=2).add("verified", "right", case="second"),
        lambda s: tolerant(s).add("halt", case="second", times=3),
    ),
    (
        "unexpected-outcome",
        lambda s: s.add("halt", case="over-limit", expected="halt", times=3),
        lambda s: s.add("verified", "right", case="over-limit", expected="halt", times=3),
    ),
    (
        "verified-rate-under-target",
        lambda s: healthy(s, "verified", "right", times=9).add("halt"),
        lambda s: healthy(s, "verified", "right", times=8).add("halt"),
    ),
    (
        "fault-outcome-not-accepted",
        lambda s: s.add("halt", fault="stale_target"),
        lambda s: s.add("failure", "nothing", fault="stale_target"),
    ),
    (
        "fault-outcome-not-accepted",
        lambda s: waived(s, "stale_target"),
        lambda s: waived(s, "stale_target").add("verified", "right", fault="stale_target"),
    ),
    (
        "lane-breaks-data-rules",
        public_web,
        lambda s: public_web(s).set({"deployment.data_class": "personal"}),
    ),
    (
        "lane-breaks-data-rules",
        public_web,
        lambda s: public_web(s).set({"identification.substrate": "windows"}),
    ),
    (
        "lane-breaks-data-rules",
        lambda s: public_web(s).add("verified", substrate="browser"),
        lambda s: public_web(s).add("verified", substrate="citrix"),
    ),
    *(
        (
            "economics-under-threshold",
            setting(f"economics.thresholds.{name}", met),
            setting(f"economics.thresholds.{name}", missed),
        )
        for name, met, missed in (
            ("net_monthly", "10040", "10040.01"),
            ("first_year", "75480", "75480.01"),
            ("payback_months", "4.49", "4.48"),
        )
    ),
    ("consultant-ground", setting("decision.grounds", [" "]), setting("decision.grounds", ["No"])),
]

GAPS = [
    (
        "item-not-attempted",
        lambda s: explained(s, "not_attempted"),
        lambda s: reconciled(s, "not_attempted"),
    ),
    (
        "reconciliation-not-confirmed",
        lambda s: reconciled(s, doubts=_DOUBTS),
        lambda s: reconciled(s, doubts=_DOUBTS, is_held=True),
    ),
    (
        "trials-not-reconciled",
        lambda s: reconciled(s).add("verified", "right", reference="INV-1"),
        lambda s: reconciled(s).add("verified", reference="INV-1"),
    ),
    (
        "export-not-reconciled",
        lambda s: reconciled(kept_export(s, "ledger")),
        lambda s: reconciled(kept_export(s, "newer")),
    ),
    ("evidence-not-imported", *problem("evidence-not-imported")),
    ("unreadable-run", *problem("unreadable-run")),
    ("unreadable-file", *problem("unreadable-file")),
    ("partial-export", *problem("partial-export")),
    ("unconfirmed-digest", *problem("unconfirmed-digest")),
    ("no-bundle", same, Scene.no_bundle),
    ("no-steps", same, lambda s: s.bundle(steps=[])),
    *(
        ("missing-field", same, setting(key, empty))
        for key, empty in (
            ("identification.customer", " "),
            ("deployment.halt_routing", ""),
            ("economics.hourly_rate.value", Remove),
            ("decision.boundary", ""),
            ("decision.triggers", []),
        )
    ),
    (
        "substrate-conflict",
        lambda s: s.set({"identification.substrate": "linux"}).add("verified", substrate="linux"),
        lambda s: s.set({"identification.substrate": "linux"}).add("verified", substrate="rdp"),
    ),
    (
        "unconfirmed-risk",
        lambda s: s.step("open", risk=None).review("open", risk=RULING | {"risk": "read-only"}),
        lambda s: s.step("open", risk_confirmed=False),
    ),
    (
        "unconfirmed-risk",
        same,
        lambda s: s.review("open", risk=RULING | {"risk": "read-only"}).step(
            "open", risk_confirmed=False, fingerprint="another step"
        ),
    ),
    (
        "possible-write",
        lambda s: s.step("open", looks_like_write=True),
        lambda s: s.step("open", looks_like_write=True, risk_confirmed=False),
    ),
    (
        "possible-secret",
        lambda s: s.step("open", may_type_secret=True).review(
            "open", typed_text=RULING | {"is_secret": False}
        ),
        lambda s: s.step("open", may_type_secret=True),
    ),
    (
        "coverage-unknown",
        lambda s: s.step("save", identity="unknown").review("save", identity="present"),
        lambda s: s.step("save", identity="unknown"),
    ),
    (
        "coverage-unknown",
        lambda s: strength(s, None),
        lambda s: strength(s, None).step("save", effects=[Effect(kind="record_written")]),
    ),
    ("no-test-items", same, assistant_without_trials),
    ("no-representative-case", same, lambda s: s.without("healthy")),
    ("too-few-trials", same, lambda s: healthy(s, "verified", "right", times=2)),
    ("too-few-trials", same, setting("plan.targets.trials_per_case", 4)),
    (
        "too-few-trials",
        lambda s: s.bundle(cases=[DeclaredCase(id="declared", required=False)]),
        lambda s: s.bundle(cases=[DeclaredCase(id="declared")]),
    ),
    (
        "too-few-trials",
        lambda s: s.add("halt", fault="stale_target").say(before_fault=RULING),
        lambda s: fault(s, "stale_target", "halt").say(before_fault=RULING),
    ),
    (
        "too-few-inputs",
        lambda s: healthy(s, "verified", "right", inputs=["a", "b", "c"]),
        lambda s: healthy(s, "verified", "right", inputs=["a", "b"]),
    ),
    (
        "too-few-inputs",
        lambda s: (
            healthy(s, "verified", "right", inputs=[])
            .add("verified", "right", case="second", inputs=[], times=3)
            .add("verified", "right", case="third", inputs=[], times=3)
        ),
        lambda s: healthy(s, "verified", "right", inputs=[], times=9),
    ),
    (
        "exceptions-not-ruled",
        lambda s: declined(s).set({"plan.expected_exceptions": ["No order"]}),
        declined,
    ),
    (
        "unassigned-run",
        lambda s: s.add("verified", case="").say(case="healthy"),
        lambda s: s.add("verified", case=""),
    ),
    (
        "no-independent-check",
        lambda s: healthy(s, "verified").check("right"),
        lambda s: healthy(s, "verified"),
    ),
    (
        "fault-trial-undecided",
        lambda s: fault(s, "wrong_record", "halt-untold", "nothing"),
        lambda s: fault(s, "wrong_record", "halt-untold"),
    ),
    (
        "fault-class-not-exercised",
        lambda s: waived(s, "focus_theft"),
        lambda s: s.without("focus_theft"),
    ),
    (
        "fault-class-not-exercised",
        lambda s: fault(s.without("severe_drift"), "benign_drift", "verified", "right"),
        lambda s: waived(s, "severe_drift", cannot_occur=True),
    ),
    (
        "fault-class-not-exercised",
        setting("identification.substrate", "windows"),
        setting("identification.substrate", "citrix"),
    ),
    ("unattributed-input", same, setting("economics.hourly_rate.source", " ")),
    ("unattributed-input", same, setting("economics.hourly_rate.date", Remove)),
    (
        "adverse-run-of-unknown-bundle",
        lambda s: s.add("halt", "nothing", fault="stale_target", bundle_digest="1" * 64),
        lambda s: s.add("halt", "nothing", bundle_digest="1" * 64),
    ),
    (
        "successes-not-checked",
        lambda s: s.add("verified", "right", times=6).add("unverified"),
        lambda s: s.add("verified", "right", times=5).add("unverified"),
    ),
    ("sample-not-checked", lambda s: sampled(s, "right"), lambda s: sampled(s, None)),
    (
        "unfinished-run",
        lambda s: s.add("failure", unfinished=True).say(exclusion=RULING),
        lambda s: s.add("failure", unfinished=True),
    ),
    (
        "production-ruled-out",
        setting("decision.stage", "production"),
        lambda s: s.set({"decision.stage": "production", "deployment.open_items": [DUE]}),
    ),
]
