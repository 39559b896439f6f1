"""The customer's edition names the record of an engine run, and nothing else does."""

import pytest
from support import engine
from support.packs import RAW, report_of
from support.pdf import rendering
from support.scene import Scene
from support.scrubbing import import_paths

from workbench.actions.exporting.export import ExportOptions, prepare_export
from workbench.actions.exporting.item_names import item_names
from workbench.base.progress import Progress
from workbench.document.text import all_text


def import_halt(session, root, inputs, **changes):
    """The bundle's effects find their record by the field `invoice`."""
    bundle = engine.write_bundle(root / "bundle", data=engine.workflow() | changes)
    report = engine.report("D", bundle, "halt", params=inputs)
    engine.write_run(root / "cases" / "representative" / "trial-01", report)
    import_paths(session, [root])


@pytest.mark.parametrize(
    ("inputs", "changes", "names"),
    [
        ({"amount": "12.50", "invoice": "INV-4711"}, {}, {"R-0001": "INV-4711"}),
        ({"invoice": 4711}, {}, {"R-0001": "4711"}),
        ({"amount": "12.50"}, {}, {}),
        ({"invoice": {"number": "INV-4711"}}, {}, {}),
        ({"invoice": "INV-4711"}, {"secret_params": ["invoice"]}, {}),
        ({"invoice": "Tr0ub4dor-and-3"}, {}, {}),
    ],
)
def test_the_name_is_the_input_that_finds_the_record(session, tmp_path, inputs, changes, names):
    import_halt(session, tmp_path / "evidence", inputs, **changes)
    assert item_names(session.assessment, session.folder.store) == names


def test_only_the_customers_edition_prints_it(session, tmp_path):
    import_halt(session, tmp_path / "evidence", {"invoice": "INV-4711"})

    def printed(options):
        with rendering(real=False):
            return " ".join(all_text(prepare_export(session, options, Progress()).unsigned.report))

    assert "Worked on INV-4711." in printed(RAW)
    assert "4711" not in printed(ExportOptions(one_time_key=True))
    assert "INV-4711" not in session.assessment.facts.model_dump_json()


def test_page_one_names_a_repeated_input_once():
    assessment = Scene().add("verified", "nothing", times=4).assess()
    *named, last = (trial.id for trial in assessment.sprint.trials if trial.is_adverse)
    items = dict(zip(named, ("SO-1", "SO-2", "SO-1"), strict=True))
    cover = " ".join(all_text(report_of(assessment, items=items).cover))
    assert f"SO-1 in 2 runs, SO-2 and {last}: reported as done, but nothing was saved." in cover
