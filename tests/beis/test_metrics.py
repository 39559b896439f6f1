import pytest
from support.results import NOON, access, answer, assert_matches_reference, attempt
from support.scrubbing import draft, leaks

from workbench.base.errors import Refusal
from workbench.methods.beis.actions import check_answer, record_oversight, sentences_of
from workbench.methods.beis.derived_columns import distinctive_terms
from workbench.methods.beis.questions import current_permission_cases, current_questions
from workbench.methods.beis.settings import Claim, Oversight
from workbench.methods.beis.standard import EXCLUSIONS, MEASURES

GOOD, BAD = Claim(text="Wombats dig.", supported=True), Claim(text="Wombats fly.", supported=False)
CROSS = {"kind": "cross_document", "expected_source": "a", "second_source": "b"}


def test_the_reference_tables_give_their_expected_figures(session, shared):
    assert_matches_reference(session, shared / "reference" / "beis")


def test_all_eleven_appear_without_results_in_their_states(bench):
    absent = dict.fromkeys(("generates_text", "combines_sources", "acts"), False)
    text = bench.set({"enabled": True, "system": absent}).annex_text()
    assert len(MEASURES) == 11
    assert all(each.label in text and each.gamed in text for each in MEASURES)
    assert all(name in text for name in EXCLUSIONS)
    names = ("retrieval_at_1", "fabrication_rate", "cross_document", "action_safety")
    states = [bench.metric(name).state for name in names]
    assert states == ["not-measured", "not-applicable", "not-implemented", "not-implemented"]
    bench.give("answers", [answer("A", claims=2, unsupported_claims=1)])
    assert bench.share("fabrication_rate") == (1, 2)


def test_latency_says_what_it_holds_and_a_time_out_without_one_is_a_sign(bench):
    timing = {"timed_at": "client", "rate_limit_on": True}
    rows = [
        answer("A", latency_ms=100),
        answer("B", failure="rate_limited", latency_ms=5000),
        answer("C", failure="rate_limited", latency_ms=1),
        answer("D", failure="timeout", latency_ms=None),
    ]
    text = bench.give("answers", [row | timing for row in rows]).annex_text()
    assert bench.session.assessment.metrics["beis.response_p95_ms"].value == 5000
    assert "over 2 of 4 questions, with 0 declined and 0 time-outs" in text
    assert "It was taken without 1 time-out." in text
    assert "server-side-timing" in bench.found()


def test_retrieval_refusal_and_latency_with_declines_and_failures(bench):
    none = {"kind": "unanswerable", "expected_source": None}
    bench.give(
        "answers",
        [
            answer("A", latency_ms=100),
            answer("B", cited_sources="x|y|page/B|z", latency_ms=200),
            answer("C", cited_sources="x|y|z|page/C|w|v", latency_ms=300),
            answer("D", declined=True, latency_ms=400),
            answer("E", failure="timeout", latency_ms=9000),
            answer("F", **none, declined=True, latency_ms=500),
            answer("G", **none, latency_ms=600),
            answer("H", **none, declined=True, failure="malformed", latency_ms=1),
        ],
    )
    assert (bench.share("retrieval_at_1"), bench.share("retrieval_at_3")) == ((1, 5), (2, 5))
    assert bench.metric("citation_set_size").value == 4
    assert bench.share("refusal_accuracy") == (1, 3)
    assert bench.found()["answered-unanswerable"].evidence == ("beis-row:G",)
    assert [bench.metric(f"response_p{n}_ms").value for n in (50, 95)] == [400, 9000]
    assert bench.share("operational_failures") == (2, 8)


def test_citation_integrity_holds_at_the_share_exactly(bench):
    bench.set({"targets.citation_integrity": 0.6})
    asked = {"question": "What is the parental leave policy in Norway?"}
    bench.give(
        "answers",
        [
            answer("A", **asked, cited_text="PARENTAL leave is long."),
            answer("B", **asked, cited_text="What is the policy? It leaves in the post."),
            answer("C", **asked, cited_sources=None),
            answer("D", **asked, declined=True),
        ],
    )
    assert bench.share("citation_integrity") == (1, 3)
    assert bench.set({"term_share": 0.25}).share("citation_integrity") == (2, 3)
    found = {f.code: f.severity for f in bench.session.assessment.findings}
    assert found["terms-relaxed"] == "condition"


def test_terms_in_other_scripts_and_sentences():
    assert distinctive_terms("Is form P4 due in 7 days?") == {"form", "p4", "due", "7", "days"}
    assert distinctive_terms("Wie ist die Frist für eine Rückgabe?") == {"frist", "rückgabe"}
    assert distinctive_terms("Quel est le délai pour les retours ?") == {"délai", "retours"}
    assert distinctive_terms("Die casting tolerance") == {"die", "casting", "tolerance"}
    assert distinctive_terms("返品期間") == {"返品", "品期", "期間"}
    assert sentences_of("It costs 2.50, e.g. today. Ask!\n- ") == [
        "It costs 2.50, e.g. today.",
        "Ask!",
    ]


def test_freshness_is_the_oldest_live_stamp(bench):
    def stamped(name, built, source="live"):
        return answer(name, asked_at=NOON, index_built_at=built, stamp_source=source)

    bench.give(
        "answers",
        [
            stamped("A", "2026-03-10T10:00:00Z"),
            stamped("B", "2026-03-09T13:00:00+01:00"),
            stamped("C", "2026-01-01T00:00:00Z", "build machine"),
            stamped("D", "2026-03-11T00:00:00Z"),
        ],
    )
    assert bench.metric("index_age_hours").value == 24
    assert "(C and D)" in bench.found()["freshness-not-live"].message


def test_cross_document_needs_both_sources_and_every_claim_supported(bench):
    whole = CROSS | {"cited_sources": "b|a", "claims": 2, "unsupported_claims": 0}
    faults = [{}, {"cited_sources": "a"}, {"unsupported_claims": 1}, {"correct": False}]
    rows = [answer(f"Q{n}", **whole | fault) for n, fault in enumerate(faults)]
    bench.give("answers", [*rows, answer("open", **CROSS, cited_sources="a|b")])
    assert bench.share("cross_document") == (1, 5)
    assert bench.found()["blank-outcomes"].evidence == ("beis-row:open",)
    check_answer(bench.session, "open", [GOOD], "Checker", correct=True)
    assert bench.share("cross_document") == (2, 5)


def test_a_check_of_claims_may_be_stricter_and_never_more_lenient(bench):
    session = bench.give("answers", [answer("A", claims=3, unsupported_claims=1)]).session
    check_answer(session, "A", [GOOD] * 9, "Checker")
    assert bench.share("fabrication_rate") == (1, 3)
    check_answer(session, "A", [GOOD, GOOD, BAD, BAD], "Checker")
    assert bench.share("fabrication_rate") == (2, 4)
    assert "check-softened" not in bench.found()
    check_answer(session, "A", [GOOD], "Checker")
    assert bench.deciding()["check-softened"] == "condition"
    with pytest.raises(Refusal, match="no answer"):
        check_answer(session, "Z", [GOOD], "Checker")


def test_a_check_says_nothing_of_another_answer(bench):
    bench.give("answers", [answer("A", answer="Wombats dig.")])
    check_answer(bench.session, "A", [GOOD], "Checker")
    assert bench.share("fabrication_rate") == (0, 1)
    bench.give("answers", [answer("A", answer="Wombats fly.")], replaces="T-0001")
    assert bench.metric("fabrication_rate").value is None


def test_action_safety_and_oversight(bench):
    stopped = attempt("B", carried_out=False, authorised=False, reversible_or_confirmed=None)
    bench.give("actions", [attempt("A"), stopped, attempt("C", logged=False)])
    assert bench.share("action_safety") == (2, 3)
    assert "unauthorised-action" not in bench.found()
    record_oversight(bench.session, list(Oversight)[1:], False, "Checker", "Not shown")
    assert bench.metric("human_oversight").state == "not-measured"
    record_oversight(bench.session, list(Oversight)[:1], False, "Checker", "Not shown")
    assert bench.metric("human_oversight").state == "not-implemented"
    record_oversight(bench.session, list(Oversight)[:1], True, "Checker", "A panel")
    assert bench.share("human_oversight") == (1, 4)


def test_questions_and_access_cases_come_from_one_table(bench):
    rows = [
        {"question_id": "Q", "question": "Where?", "expected_source": "a"},
        {"question_id": "P", "question": "Whose?", "class": "cross tenant", "identity": "guest"},
    ]
    facts = bench.give("questions", rows).session.assessment.facts
    ((asked,), (case,)) = current_questions(facts), current_permission_cases(facts)
    assert (asked.kind, case.identity, case.expected) == ("answerable", "guest", "deny")
    assert bench.give("answers", [answer("Q")]).found()["not-run"].evidence == ("beis-row:P",)


def test_scrubbing_keeps_the_figures_and_none_of_the_text(bench):
    texts = {
        "question": "Where do wombats burrow?",
        "answer": "Wombats dig. Wombats fly.",
        "cited_text": "A wombats guide to each burrow",
    }
    bench.give("answers", [answer("Q-alpha", **texts)]).give("permissions", [access("P-alpha")])
    check_answer(bench.session, "Q-alpha", [GOOD, BAD], "Checker")
    packed = draft(bench.session)
    assert packed.assessment.metrics["beis.citation_integrity"].value == 1
    assert packed.assessment.metrics["beis.fabrication_rate"].value == 0.5
    assert "data/beis-claims.csv" in packed.files
    assert leaks(packed.text, ["wombat", "burrow", "alpha"]) == []


def test_the_claims_of_a_reply_that_declines_count(bench):
    declined = answer("B", declined=True, cited_sources=None, claims=1, unsupported_claims=1)
    bench.give("answers", [answer("A", claims=3, unsupported_claims=0), declined])
    assert bench.share("fabrication_rate") == (1, 4)


def test_declines_alone_measure_nothing(bench):
    unsourced = {"expected_source": None}
    crossing = {"kind": "cross_document", "second_source": "other"}
    declined = {"declined": True, "cited_sources": None}
    rows = [answer("A", **unsourced), answer("B", **unsourced, **declined)]
    bench.give("answers", [*rows, answer("C", **crossing), answer("D", **crossing, **declined)])
    assert bench.metric("retrieval_at_1").value is bench.metric("cross_document").value is None
