"""What the report says, before any renderer draws it."""

import re

import pytest
from support.packs import long_note, report_of, signed_off, with_long_notes
from support.scene import DIGEST, RULING, Scene

from workbench.base.csvio import to_csv
from workbench.document.text import all_text
from workbench.model.project.decision import Recommendation
from workbench.report.edition import Listed, Signatory
from workbench.report.fonts import describe_unprintable, unprintable_in, with_code_points

# For each section, each field of the outline and what shows that it is printed.
OUTLINE = {
    "Identification and provenance": {
        "Workflow name and version": ["post-invoice · 2"],
        "Application and version": ["Ledger", "7.1", "Long-term support"],
        "Substrate": ["Citrix", "Viewer 24", "Gateway over TLS"],
        "Environment": ["Test tenant"],
        "Engine versions": ["2.4.0"],
        "Bundle digest": [DIGEST],
        "Report hashes": ["a" * 64],
    },
    "Decision": {
        "Recommendation": ["Go with conditions"],
        "Basis": ["Silent incorrect successes", "Over-halts are above the cap"],
        "Boundary": ["Domestic invoices only"],
        "Conditions": ["Retrain the clerks", "The ledger owner", "2 Mar 2026"],
        "Requalification triggers": ["The bundle changes in any way."],
    },
    "Workflow and risk inventory": {
        "Step inventory": ["open", "save", "double-click"],
        "Risk classification": ["Irreversible", "Agreed with the owner"],
        "Parameters and secrets": ["ledger_password", "Secret, by name only"],
        "Exclusions": ["Credit notes"],
    },
    "Coverage matrix": {
        "Identity armed": [
            "Armed",
            "No identity check or effect contract is known or needed: open.",
        ],
        "Identity coverage line": ["1 of 1 consequential steps identity-armed"],
        "Effect contract": ["record_written", "invoice_number", "Idempotency"],
        "Verification strength": ["Independent system"],
        "Gaps": ["Gaps: none", "Policy requires of state-changing steps: effect contract."],
    },
    "Representative case results": {
        "Case inventory": ["healthy", "An ordinary invoice"],
        "Trials per case": ["Trials", "31"],
        "Outcomes": ["1 over-halt", "30 verified", "at save"],
        "Effect verdicts": ["effects: confirmed"],
        "Model calls": ["Model calls on healthy runs: 0"],
        "Latency": ["36.0 s"],
    },
    "Fault campaign results": {
        "Fault classes exercised": ["Wrong record", "Focus theft", "Disconnect"],
        "Expected outcome": ["Halt before the write"],
        "Observed outcome": ["3 halts", "R-0004"],
        "Silent incorrect successes": ["Silent incorrect successes", "0 of 30"],
        "Over-halts": ["Over-halts, as in section 5: 1 of 31"],
    },
    "Deployment analysis": {
        "Recommended boundary": ["Recommended lane: external remote"],
        "Data flows": ["Recordings", "Frames", "Secrets", "Stays inside"],
        "Operational model": ["Nightly", "To the ledger team", "The team lead", "3% assumed"],
        "Open items": ["Security review"],
    },
    "Economics": {
        "Volume and time baseline": ["4,000", "Manual minutes a run", "Time study"],
        "Modeled savings": ["USD 10,040", "USD 75,480", "4.48 months"],
        "Costs": ["15,000", "30,000", "USD 5,000", "USD 960"],
    },
    "Evidence pack manifest": {"Artifacts": ["1 file in runs/", "manifest-sha256.txt has"]},
}


@pytest.fixture(scope="module")
def full():
    promise = {"owner": "The ledger owner", "due": "2026-03-02"}
    effect = {"kind": "record_written", "selector": ["invoice_number"]}
    scene = Scene().add("verified", "right", times=27).add("halt", "nothing")
    scene.step("save", action="double-click", effects=[effect | {"strength": "independent-system"}])
    scene.step("open", identity="absent").review("save", risk=RULING | {"risk": "irreversible"})
    scene.set(
        {
            "identification.substrate": "citrix",
            "identification.release_channel": "Long-term support",
            "identification.client": "Viewer 24",
            "identification.transport": "Gateway over TLS",
            "workflow.parameters": [{"name": "ledger_password", "secret": True}],
            "workflow.exclusions": ["Credit notes"],
            "cases.healthy.description": "An ordinary invoice",
            "waivers.disconnect": RULING,
            "deployment.open_items": [promise | {"text": "Security review"}],
            "decision.conditions": [promise | {"text": "Retrain the clerks"}],
        }
    )
    return report_of(
        signed_off(scene),
        signatory=Signatory("First Person", "f" * 64, one_time=False, self_made=True),
        manifest_sha256="a" * 64,
        files=[Listed("data/runs/R-0001/report.json", "b" * 64, 100)],
    )


def text_of(part):
    return "\n".join(all_text(part))


def test_the_nine_sections_come_in_order(full):
    numbered = [(section.number, section.title) for section in full.sections]
    assert numbered[:9] == list(zip("123456789", OUTLINE, strict=True))
    assert numbered[9:] == [("10", "Next steps"), ("11", "Glossary")]


@pytest.mark.parametrize("title", OUTLINE)
def test_each_field_is_printed_in_its_section(title, full):
    text = text_of(next(section for section in full.sections if section.title == title))
    absent = [
        (f, sign) for f, signs in OUTLINE[title].items() for sign in signs if sign not in text
    ]
    assert absent == []


def test_the_fields_above_are_those_of_the_published_outline(shared):
    _, *parts = re.split(r"^\d\. ", (shared / "specs/report-outline.txt").read_text(), flags=re.M)
    published = {
        part.partition("\n")[0]: re.findall(r"^\| (?!Field \|)(.+) \|$", part, re.M)
        or ["Artifacts"]
        for part in parts
    }
    assert published == {title: list(fields) for title, fields in OUTLINE.items()}


@pytest.mark.parametrize("state", ["never signed", "changed since"])
def test_a_draft_recommends_nothing_though_the_evidence_is_a_go(state):
    scene = Scene().set({"decision.summary": "We advise going ahead."})
    if state == "changed since":
        signed_off(scene)
        scene.set({"decision.boundary": "All invoices"})
    assert scene.assess().computed is Recommendation.GO
    report = report_of(scene.assess())
    assert "DRAFT" in report.marks
    assert report.cover.verdict == "Draft: no recommendation"
    assert "Go" not in list(all_text(report))
    assert not re.search("You may use|We advise", text_of(report))


def test_a_stricter_sign_off_is_what_page_one_says():
    report = report_of(signed_off(Scene(), "no-go"), raw=False)
    assert report.cover.verdict == "No-go"
    assert "You may use" not in text_of(report)
    assert report.marks == ["UNSIGNED WORKING COPY"]


def test_page_one_keeps_an_adverse_result_before_a_good_one(full):
    plain = report_of(signed_off(Scene())).cover.tiles
    assert "Needless stops" not in [tile.label for tile in plain]
    assert ("Needless stops", "warn") in [(tile.label, tile.tone) for tile in full.cover.tiles]


def test_coverage_does_not_open_in_green_when_an_armed_write_has_no_effect_contract():
    report = report_of(Scene().step("save", effect="absent", effects=[]).assess())
    assert report.sections[3].blocks[0].tone == "bad"


def test_what_page_one_shortens_is_whole_in_the_sections():
    text = text_of(report_of(signed_off(with_long_notes(Scene()))).sections)
    keys = "summary boundary limitations triggers conditions amendment_reason"
    assert [key for key in keys.split() if long_note(f"decision.{key}") not in text] == []


def test_a_character_that_no_font_has_is_named_and_shown_by_its_code():
    name = "Żółć Ω Ж 請 \u05e9\u202e\x07"
    report = report_of(Scene().set({"identification.customer": name}).assess())
    found = unprintable_in(report)
    assert found == ["\x07", "\u05e9", "\u202e"]
    assert "U+05E9 hebrew letter shin" in describe_unprintable(found)
    assert "Żółć Ω Ж 請 [U+05E9][U+202E][U+0007]" in with_code_points(report, found).cover.subtitle


def test_the_reports_own_wording_is_all_printable(full):
    assert unprintable_in(full) == []


def test_csv_text_is_no_formula_and_numbers_stay_numbers():
    content = to_csv([["=1+1", " @x", "-a", -2, "Żółć", None]])
    assert content == "\ufeff'=1+1,' @x,'-a,-2,Żółć,\r\n".encode()
