"""What keeps the scan quick for a long table hides nothing from it."""

from hypothesis import given
from hypothesis import strategies as st
from support.effort import examples

from workbench.actions.importing.import_plan import import_paths
from workbench.actions.session import Session
from workbench.base.progress import Progress
from workbench.scrub.scan_targets import sensitive_values
from workbench.scrub.shapes import patterns


@examples(200)
@given(st.from_regex(patterns._SHAPELESS, fullmatch=True))
def test_no_shape_fits_a_text_that_is_not_searched_for_shapes(text):
    assert list(patterns.find_shapes(f" {text} ")) == []


def test_the_ids_that_the_workbench_gives_to_rows_are_not_sensitive(tmp_path):
    (tmp_path / "t.csv").write_text("case_id,outcome,input_id\npost,success,INV-4471901\n")
    with Session.create(tmp_path / "project") as session:
        import_paths(session, [tmp_path / "t.csv"])
        folder = session.folder
        values = sensitive_values(session.evidence, folder.files(), folder.store, Progress())
    assert "INV-4471901" in values
    assert "R-0001" not in values
