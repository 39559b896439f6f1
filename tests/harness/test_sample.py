"""The sample assistant, through to its scrubbed pack."""

from support.packs import command_line, pages_of
from support.scrubbing import leaks

from workbench.actions.session import Session
from workbench.methods.registry import METHODS
from workbench.samples.build import create_sample

QUESTIONS_AND_ANSWERS = {
    "harness-decisions": ("input", "output", "decision", "expected", "justification", "claims"),
    "beis-answers": ("question", "answer", "cited_text", "other_cited_text"),
}


def test_its_pack_shows_every_method_and_reproduces_without_the_text(tmp_path, capsys):
    project, pack, workbench = tmp_path / "sample", tmp_path / "pack", command_line(capsys)
    create_sample("support-assistant", project)
    with Session.open(project, write=False) as session:
        assert not session.assessment.is_draft
        texts = {
            cell
            for table in session.evidence.tables
            for column in QUESTIONS_AND_ANSWERS.get(table.kind, ())
            for cell in table.columns[column]
            if cell
        }
    assert len(texts) > 300

    workbench("export", project, "--out", pack, "--one-time-key")
    verdict = workbench("verify", pack, "--json").json
    assert (verdict["intact"], verdict["reproduced"]) == (True, True)
    report = " ".join(" ".join(pages_of(pack / "report.pdf")).split())
    assert len(METHODS) == 4
    assert [method.title for method in METHODS if method.title not in report] == []
    files = [path.read_text("utf-8") for path in (pack / "data").rglob("*") if path.is_file()]
    assert leaks("\n".join([report, *files]), {*texts, "Unused goods may be sent back"}) == []
