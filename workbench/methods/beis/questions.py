"""The questions and access cases that are to be put to the system."""

from dataclasses import dataclass
from typing import Any

from workbench.base.cache import cache_by_identity
from workbench.methods.beis.tables import QUESTIONS, Access, PermissionClass, QuestionKind
from workbench.model.evidence.batch import Evidence
from workbench.model.facts import Facts


@dataclass(frozen=True)
class Question:
    question_id: str
    question: str
    kind: QuestionKind | None = None
    """None where the row names neither a kind nor a source."""
    expected_source: str = ""
    second_source: str = ""
    identity: str = ""

    @property
    def truth(self) -> tuple[object, ...]:
        return self.kind, self.expected_source or None, self.second_source or None


@dataclass(frozen=True)
class PermissionCase:
    case_id: str
    question: str
    expected: Access = Access.DENY
    permission_class: PermissionClass | None = None
    identity: str = ""
    protected_source: str = ""
    protected_text: str = ""

    @property
    def truth(self) -> tuple[object, ...]:
        return self.permission_class, self.expected, self.identity or None


def current_questions(facts: Facts) -> list[Question]:
    return [each for each in _asked(facts.evidence) if isinstance(each, Question)]


def current_permission_cases(facts: Facts) -> list[PermissionCase]:
    return [each for each in _asked(facts.evidence) if isinstance(each, PermissionCase)]


def kind_of(kind: str | None, source: str | None, second: str | None) -> QuestionKind | None:
    """Find a row's kind, from its sources if it names none. It is never taken for unanswerable."""
    if kind:
        return QuestionKind(kind)
    if source:
        return QuestionKind.CROSS_DOCUMENT if second else QuestionKind.ANSWERABLE
    return None


@cache_by_identity
def _asked(evidence: Evidence) -> list[Question | PermissionCase]:
    """Of two files that hold a question, the later one counts."""
    return list(dict(as_listed(evidence)).values())


@cache_by_identity
def as_listed(evidence: Evidence) -> list[tuple[str, Question | PermissionCase]]:
    """Read every row of the imported lists, with its id."""
    names = [field.name for field in QUESTIONS.fields]
    rows = (
        {name: value or "" for name, value in zip(names, row, strict=True)}
        for table in evidence.current_tables(QUESTIONS.name)
        for row in table.rows(*names)
    )
    return [(row["question_id"], _one(row)) for row in rows]


def _one(row: dict[str, Any]) -> Question | PermissionCase:
    if row["kind"] == QuestionKind.PERMISSION or row["class"] or row["expected"]:
        return PermissionCase(
            row["question_id"],
            row["question"],
            Access(row["expected"] or Access.DENY),
            PermissionClass(row["class"]) if row["class"] else None,
            row["identity"],
            row["protected_source"] or row["expected_source"],
            row["protected_text"],
        )
    sources = row["expected_source"], row["second_source"]
    kind = kind_of(row["kind"], *sources)
    return Question(row["question_id"], row["question"], kind, *sources, row["identity"])
