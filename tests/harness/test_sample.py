"""The sample assistant, through to its scrubbed pack."""

from support.scrubbing import draft, leaks

from workbench.actions.session import Session
from workbench.decision.assessment import assess
from workbench.decision.assessment_json import to_json
from workbench.document.text import all_text
from workbench.methods.registry import METHODS
from workbench.model.facts import Facts
from workbench.pack.reproduce import differences

QUESTIONS_AND_ANSWERS = {
    "harness-decisions": ("input", "output", "decision", "expected", "justification", "claims"),
    "beis-answers": ("question", "answer", "cited_text", "other_cited_text"),
}


def test_its_pack_shows_every_method_and_reproduces_without_the_text(tmp_path, copy_sample):
    project = tmp_path / "sample"
    copy_sample("support-assistant", project)
    with Session.open(project, write=False) as session:
        raw, packed = session.assessment, draft(session)
        texts = {
            cell
            for table in session.evidence.tables
            for column in QUESTIONS_AND_ANSWERS.get(table.kind, ())
            for cell in table.columns[column]
            if cell
        }
    assert len(texts) > 300

    assert len(METHODS) == 4
    titles = " ".join(all_text(packed.report))
    assert [method.title for method in METHODS if method.title not in titles] == []
    again = assess(Facts.model_validate(packed.json("data/facts.json")))
    assert not again.is_draft
    assert list(differences(packed.json("data/assessment.json"), to_json(again))) == []
    figures = {n: m for n, m in raw.metrics.items() if n.startswith(("harness.", "beis."))}
    assert {name: again.metrics[name] for name in figures} == figures
    assert leaks(packed.text, {*texts, "Unused goods may be sent back"}) == []
