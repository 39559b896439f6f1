"""The figures of one set of answers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from statistics import fmean

from workbench.base.cache import cache_by_identity
from workbench.base.formatting import count
from workbench.methods.beis.results import Answer
from workbench.methods.beis.settings import AnswerCheck
from workbench.methods.beis.tables import Clock, QuestionKind
from workbench.methods.common.columns import Failure
from workbench.methods.common.result_sets import ResultSet
from workbench.methods.common.tally import Tally, tally
from workbench.rules.metric import amount, rate
from workbench.stats.percentiles import percentile

_FEWEST_REPEATS = 3


def check_of(answer: Answer, result_set: str, checks: Sequence[AnswerCheck]) -> AnswerCheck | None:
    own = (result_set, answer.id, answer.answer or "")
    return next((check for check in reversed(checks) if check.subject == own), None)


def softened(checks: Sequence[AnswerCheck]) -> list[str]:
    """The questions whose latest check finds fewer faults than an earlier one of that answer."""
    latest = {check.subject: check for check in checks}
    return [check.question_id for check in checks if check.faults > latest[check.subject].faults]


def with_check(answer: Answer, check: AnswerCheck | None) -> Answer:
    """Apply a person's check, which fills blanks and may be stricter, but never more lenient."""
    if check is None or not answer.is_answered:
        return answer
    if answer.correct is not False and check.correct is not None:
        answer = replace(answer, correct=check.correct)
    unsupported = sum(not claim.supported for claim in check.claims)
    found = answer.unsupported_claims
    if unsupported > (found or 0) or (
        unsupported == (found or 0) and None in (answer.claims, found)
    ):
        return replace(answer, claims=len(check.claims), unsupported_claims=unsupported)
    return answer


def _combines(answer: Answer) -> bool | None:
    if answer.declined or answer.correct is False or answer.unsupported_claims:
        return False
    needed = (answer.expected_source, answer.second_source)
    if not (answer.is_answered and all(needed)):
        return None
    if not all(source in answer.cited for source in needed):
        return False
    return None if answer.unsupported_claims is None or answer.claims == 0 else True


class Measures:
    def __init__(self, answers: list[Answer], has_citations: bool, term_share: float) -> None:
        by_kind: dict[QuestionKind | None, list[Answer]] = {
            kind: [] for kind in (*QuestionKind, None)
        }
        for each in answers:
            by_kind[each.tests].append(each)
        answerable = by_kind[QuestionKind.ANSWERABLE] if has_citations else []
        crossing = by_kind[QuestionKind.CROSS_DOCUMENT] if has_citations else []
        # With no source to expect, only the declined ones could be scored, all as misses.
        sourced = answerable if any(each.expected_source for each in answerable) else []
        if not any(each.expected_source and each.second_source for each in crossing):
            crossing = []
        # Nor can the failures alone stand for answers of which no claim was checked.
        is_checked = any(each.unsupported_claims is not None for each in crossing)
        if not is_checked and None in map(_combines, crossing):
            crossing = []
        least = Fraction(str(term_share))
        self.answers = answers
        self.answered = [each for each in answers if each.is_answered]
        self.has_crossing = bool(by_kind[QuestionKind.CROSS_DOCUMENT])

        def holds_terms(each: Answer) -> bool | None:
            if each.terms and each.terms_found is not None:
                return each.terms_found >= least * each.terms
            return False if each.terms and has_citations and not each.cited else None

        self.passing: dict[str, Tally] = {
            "retrieval_at_1": tally(sourced, lambda each: each.finds_source(1)),
            "retrieval_at_3": tally(sourced, lambda each: each.finds_source(3)),
            "citation_integrity": tally((a for a in self.answered if a.terms != 0), holds_terms),
            "refusal_accuracy": tally(by_kind[QuestionKind.UNANSWERABLE], lambda a: a.has_declined),
            "cross_document": tally(crossing, _combines),
        }
        # A reply that declines may still assert things.
        self.counted = [
            (a.id, max(a.claims, a.unsupported_claims), a.unsupported_claims)
            for a in answers
            if (a.is_answered or a.claims or a.unsupported_claims)
            and a.claims is not None
            and a.unsupported_claims is not None
        ]
        self.timed = _timed(answers)
        self.timing_faults = _timing_faults(self.timed)
        untimed = sum(a.failure is Failure.TIMEOUT and a.latency_ms is None for a in answers)
        if self.timed and untimed:
            self.timing_faults.append(f"taken without {count(untimed, 'time-out')}")
        ages = [(each, each.index_age_hours) for each in answers if not each.failure]
        self.stamps_unused = [a.id for a, age in ages if a.index_built_at and age is None]
        self.favourite = _favourite(self.answered)
        self.blanks = {
            "a kind": [each.id for each in by_kind[None]],
            "an outcome or an expected source": [
                *self.passing["retrieval_at_1"].gaps,
                *self.passing["refusal_accuracy"].gaps,
            ],
            "the question or its cited text": self.passing["citation_integrity"].gaps,
            "both sources or a check of the claims": self.passing["cross_document"].gaps,
            "a latency": [a.id for a, _ in ages if self.timed and a.latency_ms is None],
            "a count of all claims": [
                a.id for a in answers if a.unsupported_claims and a.claims is None
            ],
        }
        sizes = [len(each.cited) for each in answerable if each.is_answered]
        latencies = [each.latency_ms or 0 for each in self.timed]
        self.metrics = {
            **{name: own.passing() for name, own in self.passing.items()},
            "citation_set_size": amount(fmean(sizes) if sizes else None),
            "index_age_hours": amount(max((a for _, a in ages if a is not None), default=None)),
            "response_p50_ms": amount(percentile(latencies, 50)),
            "response_p95_ms": amount(percentile(latencies, 95)),
            # The claims of one answer may fail together, so the interval counts answers.
            "fabrication_rate": rate(
                sum(unsupported for _, _, unsupported in self.counted),
                sum(claims for _, claims, _ in self.counted),
                sum(claims > 0 for _, claims, _ in self.counted),
            ),
        }


def _timed(answers: list[Answer]) -> list[Answer]:
    """The replies whose latency counts. A quick failure is left out, as it would flatter."""
    timed = [each for each in answers if each.latency_ms is not None]
    usual = percentile([each.latency_ms or 0 for each in timed if not each.failure], 50)

    def counts(each: Answer) -> bool:
        if each.failure is Failure.RATE_LIMITED:
            return usual is not None and (each.latency_ms or 0) > usual
        return each.failure in (None, Failure.TIMEOUT)

    return list(filter(counts, timed))


def _timing_faults(timed: list[Answer]) -> list[str]:
    places, limits = {each.timed_at for each in timed}, {each.rate_limit_on for each in timed}
    faults = {
        "taken at the server": Clock.SERVER in places,
        "not said to be taken at the client": None in places,
        "taken with the rate limit off": False in limits,
        "not said to be taken with the rate limit on": None in limits,
    }
    return [fault for fault, is_found in faults.items() if is_found]


def _favourite(answered: list[Answer]) -> tuple[str, int] | None:
    """A source that leads over half of the answers, several of them wrongly, and how many."""
    leads = Counter(each.cited[0] for each in answered if each.cited)
    for source, times in leads.most_common(1):
        wrongly = sum(
            a.cited[:1] == [source] and source not in (a.expected_source, a.second_source)
            for a in answered
        )
        if times * 2 > len(answered) and wrongly >= _FEWEST_REPEATS:
            return source, times
    return None


@cache_by_identity
def measures_of(
    results: ResultSet[Answer], checks: tuple[AnswerCheck, ...], term_share: float
) -> Measures:
    checked = {check.question_id for check in checks}
    answers = [
        with_check(each, check_of(each, results.name, checks)) if each.id in checked else each
        for each in results.results
    ]
    return Measures(answers, "cited_sources" in results.columns, term_share)
