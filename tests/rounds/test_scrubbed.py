"""The earlier round in a scrubbed pack: it compares as it did, and gives nothing away."""

from support import engine
from support.rounds import changed_bundle, next_round
from support.scene import Scene
from support.scrubbing import PASSWORD, PERSON, draft, import_clinic, leaks
from support.status import STATEMENTS, status, take

from workbench.actions.importing.import_plan import import_paths
from workbench.decision.assessment import assess
from workbench.decision.assessment_json import to_json
from workbench.decision.outline import outline_of
from workbench.model.facts import Facts
from workbench.model.history import History
from workbench.model.project.rounds import EarlierRound, Figure
from workbench.model.project.scrubbing import Scrub
from workbench.scrub.facts import rebuild
from workbench.scrub.scan_targets import ScanTargets
from workbench.scrub.text import TextRules
from workbench.scrub.watchlist import Watchlist


def shape(changes):
    """All of a comparison but its names."""
    parts = ("steps", "cases", "blockers", "conditions")
    return (
        [entry["trigger"] for entry in changes["triggers"]],
        [[entry["status"] for entry in changes[part]] for part in parts],
        changes["metrics"],
    )


def test_what_the_old_evidence_made_sensitive_stays_masked(session, tmp_path):
    import_clinic(session, tmp_path / "clinic")
    session.edit(
        "State",
        {
            "decision.boundary": f"Not for {PERSON}",
            "identification.environment": f"Signed in with {PASSWORD}",
        },
    )
    with next_round(session, tmp_path / "two", changed_bundle(tmp_path / "new")) as two:
        two.edit("Correct", {"identification.environment": "Test tenant"})
        assert leaks(two.assessment.facts.model_dump_json()) == [PERSON, PASSWORD]
        assert leaks(draft(two).text) == []


def test_the_old_evidences_names_do_not_leave(session, tmp_path):
    engine.write_campaign(tmp_path / "campaign", cases={"fault-quenneville": ["crash"]})
    take(session, tmp_path / "campaign")
    upgraded = changed_bundle(tmp_path / "new", application="Successor")
    with next_round(session, tmp_path / "two", upgraded) as two:
        two.edit("Drop", {"cases": {}})
        names = ["quenneville", "e" * 12]
        assert leaks(two.assessment.facts.model_dump_json(), names) == names
        scrubbed = draft(two)
        assert leaks(scrubbed.text, names) == []
        assert shape(scrubbed.json("data/assessment.json")["changes"]) == shape(
            status(two)["changes"]
        )


def test_likeness_survives_across_sources_and_typed_steps(session, tmp_path):
    """The application is first the consultant's word and then the bundle's."""
    (tmp_path / "old.pkg").write_text("old")
    import_paths(session, [tmp_path / "old.pkg"], kind="bundle")
    steps = [{"step_id": name, "description": "Mail a@example.com"} for name in ("one", "two")]
    session.edit("State", {"identification.application": "Ledger", "workflow.steps": steps})
    with next_round(session, tmp_path / "two", tmp_path / "old.pkg", kind="bundle") as two:
        two.edit("Reword", {"workflow.steps.1.description": "Mail b@example.com"})
        changes = to_json(draft(two).assessment)["changes"]
        assert [step["status"] for step in changes["steps"]] == ["changed", "same"]
    bundle = changed_bundle(tmp_path / "new", application="Ledger")
    with next_round(session, tmp_path / "other", bundle, application="") as other:
        changes = to_json(draft(other).assessment)["changes"]
        assert shape(changes) == shape(status(other)["changes"])
        assert "application" not in shape(changes)[0]


def test_a_trigger_in_the_signed_round_reproduces_from_the_packed_facts(signed):
    changes = {"identification.application": "Ledger", "identification.verifier_version": "2"}
    signed.edit("Change", changes)
    packed = draft(signed)
    again = to_json(assess(Facts.model_validate_json(packed.files["data/facts.json"])))
    assert [entry["trigger"] for entry in again["triggers"]] == ["verifier_version"]
    assert again == packed.json("data/assessment.json")


def test_withheld_economics_are_withheld_of_the_earlier_round_too(session, tmp_path):
    session.edit("State", STATEMENTS)
    saving = status(session)["metrics"]["economics.first_year"]["value"]
    with next_round(session, tmp_path / "two") as two:
        two.edit("Change", {"economics.hourly_rate.value": 50})
        assert f"{saving:,.0f}" in draft(two).text
        text = draft(two, without_economics=True).text
    assert f"{saving:,.0f}" not in text and f"{saving:.0f}" not in text


def test_a_name_within_a_metrics_name_does_not_leave():
    names = ["sprint.latency_p95_s", "pilot.quenneville.accuracy", "pilot.4471902.accuracy"]
    figures = [Figure(name=name, value=1) for name in (*names, "pilot.sturdy.accuracy")]
    outline = outline_of(Scene().assess()).model_copy(update={"figures": tuple(figures)})
    facts = Scene().facts.model_copy(
        update={"history": History(earlier=EarlierRound(outline=outline))}
    )
    rules = TextRules(Scrub(), ScanTargets(Watchlist([])), "salt")
    kept = rebuild(facts, rules).history.earlier.outline.figures
    placeholders = {original: shown for shown, original in rules.originals().items()}
    hidden = [placeholders[name] for name in ("quenneville", "4471902", "sturdy")]
    assert [figure.name for figure in kept] == [names[0], *(f"pilot.{h}.accuracy" for h in hidden)]
