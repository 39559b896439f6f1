"""The sample assistant, and the pilot's figures once their text is replaced."""

import pytest
from support.packs import report_of

from workbench.actions.exporting.scrubbed_copy import scrubbed_copy
from workbench.actions.session import Session
from workbench.base.progress import Progress
from workbench.decision.assessment import assess
from workbench.decision.assessment_json import to_json
from workbench.methods.pilot.human_loop import CONTRASTS
from workbench.methods.pilot.settings import Challenge
from workbench.model.facts import Facts
from workbench.pack.reproduce import differences
from workbench.scrub.facts import rebuild, text_rules
from workbench.scrub.scan_targets import make_scan_targets


@pytest.fixture(scope="module")
def sample(tmp_path_factory, copy_sample):
    path = tmp_path_factory.mktemp("sample") / "support-assistant"
    copy_sample("support-assistant", path)
    with Session.open(path, write=False) as session:
        yield session


def scrubbed(session):
    folder = session.folder
    given = (list(folder.journal.entries), folder.files(), folder.store)
    return scrubbed_copy(session.assessment, *given, {}, Progress()).assessment


def test_it_is_signed_off_on_what_its_evidence_gives(sample):
    assessment = sample.assessment
    assert assessment.project.kind == "assistant" and assessment.project.synthetic
    assert assessment.sign_off.recommendation == assessment.computed == "go-with-conditions"
    assert [method.topic for method, _ in assessment.annexes] == [
        "index",
        "pilot",
        "harness",
        "beis",
    ]
    assert not {"pilot-decision-lowered", "pilot-exploratory"} & {
        f.code for f in assessment.findings
    }
    raters = sample.evidence.current_tables("pilot-ratings")[0].column("rater")
    assert all(rater.startswith("Synthetic") for rater in raters)


def test_its_statements_agree_with_its_figures(sample):
    metrics = sample.assessment.metrics
    citation, tone = (metrics[f"pilot.{lane}.consequential_error"] for lane in ("citation", "tone"))
    assert citation.high < 0.25 and tone.value < 0.35 < tone.high
    assert metrics["pilot.differences.{}_vs_{}.accuracy".format(*CONTRASTS[1])].low > 0
    assert metrics["pilot.arms.evidence_and_verdict.reliance_when_wrong"].value > 0.5
    assert all(metrics[f"pilot.challenges.{c}.resisted"].is_measured for c in Challenge)


def test_it_shows_its_draws_and_the_bound_both_given_and_withheld(sample):
    metrics, draws = sample.assessment.metrics, sample.project.pilot.draws
    assert {s.name: (s.development, s.test) for s in draws["citation"].strata} == {
        "high_value": (25, 125),
        "routine": (55, 275),
    }
    bound = metrics["pilot.privacy.zero_failure_bound"]
    assert bound.value == pytest.approx(1 - 0.05 ** (1 / bound.denominator)) and bound.value < 0.05
    assert metrics["pilot.language.consequential_error"].value == 0
    assert "clustered" in metrics["pilot.language.zero_failure_bound"].note


def test_its_scrubbed_facts_reproduce(sample):
    copy = scrubbed(sample)
    again = assess(Facts.model_validate_json(copy.facts.model_dump_json(exclude_defaults=True)))
    assert not list(differences(to_json(copy), to_json(again)))
    assert again.sign_off


def test_no_figure_depends_on_the_words_that_scrubbing_replaces(pilot):
    rows = pilot.usual() + pilot.items(2, "flawed|sound", "sound", stratum="Zebra")
    terms = {"pilot.lanes.claims.error_kind": "missed", "pilot.lanes.claims.error_class": "flawed"}
    pilot.run(rows + pilot.items(3, "sound", "abstain", cluster="Zebra"), terms)
    pilot.set({"pilot.adjudications.claims.item-1": pilot.ruling | {"outcomes": ["flawed"]}})
    raw, journal = pilot.assessment, list(pilot.session.folder.journal.entries)
    facts = rebuild(
        raw.facts, text_rules(raw, journal, make_scan_targets(raw.facts, journal, {}, ()))
    )
    copy = assess(facts)
    assert list(copy.metrics.values()) == list(raw.metrics.values())
    assert [f.code for f in copy.findings] == [f.code for f in raw.findings]
    assert not [word for word in ("Zebra", "flawed", "item-1") if word in facts.model_dump_json()]


def test_a_pilot_whose_names_nobody_approved_scrubs_and_reproduces(pilot):
    other = pilot.items(7, "Okapi", "Okapi", lane="Aardwyck")
    pilot.run(pilot.usual() + other + pilot.items(3, "Okapi", "Gnu", lane="Aardwyck"))
    copy = scrubbed(pilot.session)
    again = assess(Facts.model_validate_json(copy.facts.model_dump_json(exclude_defaults=True)))
    assert not list(differences(to_json(copy), to_json(again)))
    assert [m.value for n, m in again.metrics.items() if n.endswith(".accuracy")][:2] == [0.9, 0.7]
    told = str(to_json(again)) + again.facts.model_dump_json()
    assert not [word for word in ("Aardwyck", "Okapi", "Gnu", "flawed") if word in told]


def test_the_journal_keeps_a_stop_that_was_raised_and_then_lowered(pilot):
    for raised in (True, False):
        pilot.set({"pilot.stops.disclosure": pilot.ruling | {"raised": raised}})
    kept = [entry.get("pilot.stops") for entry in pilot.session.folder.journal.entries]
    assert [stops["disclosure"]["raised"] for stops in kept if stops] == [True, False]


def test_its_report_leads_with_the_methods_and_names_each_lane(sample):
    lead, *others = report_of(sample.assessment).sections
    results = {str(row[0]): row[1].text for row in lead.blocks[0].rows}
    assert results["Lane ‘citation’: Annex B"] == "Advisory"
    assert results["Lane ‘tone’: Annex B"] == "Shadow"
    assert len(results) == 7
    assert [section.number for section in others[:7]] == ["1", "2", "3", "4-6", "7", "8", "9"]
    (line,) = others[3].blocks
    assert line.text.startswith("Not applicable to an assistant: the coverage matrix")
