"""Page one tells the customer what is allowed, the main risk and the next step, in their words."""

import re
from dataclasses import replace
from datetime import timedelta

import pytest
from golden.golden_file import read_golden
from support.packs import NOON, report_of, signed_off
from support.scene import Scene

from workbench.base.process.plugins import plugins
from workbench.document.report import Role
from workbench.document.text import all_text
from workbench.report.customer.wording import wording_for, wordings
from workbench.rules.finding import ROUND_RULES, SPRINT_RULES

JARGON = re.compile(
    r"\b(the customer|the consultant|bundles?|trials?(?! use)|over-halts?|halts?|halted|substrate|"
    r"silent incorrect|system of record|effect contract|idempotency|fault class|digest|vectors?|"
    r"harness|lanes?|adverse|verified|import)\b",
    re.IGNORECASE,
)
PROMISE = {"owner": "The ledger owner", "due": "2026-03-02"}


def text_of(part):
    return "\n".join(all_text(part))


def lines(cover, role):
    return [str(item) for each in cover.of_role(role) for item in each.items]


def every_finding():
    """Each code with its severities. Another test holds that the golden file has every code."""
    found = {code: {rule.severity} for code, rule in (SPRINT_RULES | ROUND_RULES).items()}
    for code, values in read_golden().subjects("finding").items():
        found.setdefault(code, set()).update(value.split()[0] for value in values)
    return found


def wording(code):
    method = next((each.name for each in plugins() if code.startswith(f"{each.name}-")), "")
    return wording_for(code, method) if method else wordings().get(code)


def test_every_finding_has_the_customers_wording():
    needs = {
        "blocker": "says risk do",
        "condition": "says risk do",
        "gap": "says do",
        "note": "says",
    }
    lacking = [
        (code, part)
        for code, severities in every_finding().items()
        for severity in severities
        for part in needs[severity].split()
        if not getattr(wording(code), part, "")
    ]
    assert lacking == []


def test_no_wording_is_left_over_or_uses_our_jargon():
    used = list(map(wording, every_finding()))
    assert [code for code, each in wordings().items() if each not in used] == []
    assert JARGON.findall(text_of(list(wordings().values()))) == []


@pytest.mark.parametrize("found", ["right", "wrong"])
def test_page_one_has_no_jargon(found):
    scene = Scene().add("verified", found, times=30).add("halt", "nothing")
    cover = report_of(signed_off(scene)).cover
    printed = replace(cover, tiles=[replace(tile, term="") for tile in cover.tiles])
    assert JARGON.findall(text_of(printed)) == []


def test_a_no_go_says_what_happened_and_what_to_do():
    scene = Scene()
    for number in range(7):
        scene.add("verified", "nothing", reference=f"INV-{number}")
    scene.set({"decision.owners.silent-incorrect-success": PROMISE})
    cover = report_of(signed_off(scene)).cover
    assert cover.verdict_detail.startswith("Do not use this workflow, not even in a pilot")
    assert cover.boundary_label == "What we assessed"
    assert lines(cover, Role.REASONS)[0].startswith("The workflow reported work as done when")
    assert lines(cover, Role.RECORDS) == [
        "INV-0, INV-1, INV-2, INV-3 and 3 more: reported as done, but nothing was saved."
    ]
    assert lines(cover, Role.RISKS)[0].startswith("Wrong or missing records would build up")
    assert lines(cover, Role.STEPS)[0].endswith("is right.: The ledger owner, by 2 Mar 2026")


def test_a_usual_action_says_what_it_refers_to_and_unknown_is_not_absent():
    scene = Scene().add("verified", "wrong").step("save", identity="unknown")
    cover = report_of(signed_off(scene)).cover
    assert any(
        "whether some steps have their safeguards. Have the builder show" in step
        for step in lines(cover, Role.STEPS)
    )
    assert {tile.label: tile.value for tile in cover.tiles}[
        "Risky steps safeguarded"
    ] == "Not known"


def test_a_plain_go_still_gives_its_risk_and_a_next_step():
    cover = report_of(signed_off(Scene())).cover
    risk, cost = lines(cover, Role.RISKS)
    assert risk.startswith("A wrong record could still go unnoticed")
    assert cost == "Nobody has put a figure on what one error would cost."
    assert lines(cover, Role.STEPS) == ["Decide whether to start the pilot.: You"]


@pytest.mark.parametrize(
    ("cost", "said"),
    [
        (
            200,
            "About 50 errors a month (1 item in 80) would use up the expected saving of USD 10,040",
        ),
        (50_000, "One a month would use up the expected saving"),
        ("0.4", "One error costs about USD 0.40 to put right."),
    ],
)
def test_the_cost_of_an_error_is_held_against_the_saving(cost, said):
    given = {"value": cost, "high": 90_000, "source": "The controller", "date": "2026-01-05"}
    assessment = signed_off(Scene().set({"economics.error_cost": given}))
    assert said in lines(report_of(assessment).cover, Role.RISKS)[1]
    assert assessment.computed == "go"
    assert assessment.metrics["economics.net_monthly"].value == 10_040
    assert not assessment.sprint.economics.has_worse_case


def test_own_next_steps_are_no_conditions_and_stay_out_of_a_draft():
    scene = Scene().set({"decision.next_steps": [PROMISE | {"text": "Start the pilot"}]})
    assert "Start the pilot" not in text_of(report_of(scene.assess()))
    report = report_of(signed_off(scene))
    assert report.cover.verdict == "Go"
    assert lines(report.cover, Role.STEPS) == ["Start the pilot: The ledger owner, by 2 Mar 2026"]
    assert "Start the pilot" in text_of(next(s for s in report.sections if s.title == "Next steps"))


def test_an_expired_go_allows_nothing_anywhere():
    scene = Scene().set({"decision.expires": NOON.date() - timedelta(days=3)})
    text = text_of(report_of(signed_off(scene)))
    assert "Have it assessed again before any further use." in text
    assert not re.search("You may use|start the pilot", text)


def test_steps_that_do_not_fit_are_counted():
    many = [PROMISE | {"text": f"Task {number}"} for number in range(20)]
    cover = report_of(signed_off(Scene().set({"decision.conditions": many}))).cover
    assert "on 20 conditions" in cover.verdict_detail
    for form in cover.ever_shorter():
        (steps,) = form.of_role(Role.STEPS)
        assert 2 <= len(steps.items) <= 8
        assert len(steps.items) + steps.more == 21


def test_the_glossary_has_the_terms_in_use_and_no_others():
    report = report_of(signed_off(Scene()))
    (section,) = (each for each in report.sections if each.title == "Glossary")
    terms = [line.spans[0].text.removesuffix(". ") for line in section.blocks[0].lines]
    assert {"Pilot", "Bundle", "Silent incorrect success"} <= set(terms)
    assert not {"BEIS", "Shadow", "Business exception"} & set(terms)


def test_the_conditions_are_numbered_and_the_other_steps_are_not():
    two = [PROMISE | {"text": text} for text in ("Train the clerks", "Watch the queue")]
    cover = report_of(signed_off(Scene().set({"decision.conditions": two}))).cover
    assert "on 2 conditions" in cover.verdict_detail
    assert [step.partition(":")[0] for step in lines(cover, Role.STEPS)] == [
        "1. Train the clerks",
        "2. Watch the queue",
        "Decide whether to start the pilot.",
    ]


def test_a_figure_has_its_count_its_target_and_its_interval():
    cover = report_of(signed_off(Scene().add("verified", "right", times=20))).cover
    details = {tile.label: tile.detail for tile in cover.tiles}
    wanted = r"(\d+) of \1 runs; target \d+%\.\nLikely range [\d.]+% to 100%\."
    assert re.fullmatch(wanted, details["Ordinary work done right"])
    assert "could be as low as" in " ".join(lines(cover, Role.CAVEATS))


def test_the_limits_of_a_go_are_cut_last_and_never_silently():
    limits = "Claims up to GBP 2,500, " * 12 + "and never at the month end."
    forms = report_of(signed_off(Scene().set({"decision.boundary": limits}))).cover.ever_shorter()
    assert {form.boundary for form in forms[:-2]} == {limits}
    assert forms[-1].boundary.endswith("Claims up to… The rest is in section 2.")


def test_a_long_summary_is_cut_after_a_sentence():
    scene = Scene().set({"decision.summary": "It paid every claim rightly. " * 40})
    for form in report_of(signed_off(scene)).cover.ever_shorter():
        assert form.summary.endswith("rightly. The rest is in section 2.")
