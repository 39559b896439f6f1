"""The reference tables, whose answers come from other libraries."""

import json

import pytest
from support.index import IndexScene, read_rows

from workbench.actions.get_set import set_value
from workbench.actions.importing.import_plan import import_paths


@pytest.fixture
def folder(shared):
    return shared / "reference" / "index"


@pytest.fixture
def expected(folder):
    return json.loads((folder / "expected.json").read_text())


def assert_matches(assessment, expected):
    for name, wanted in expected["metrics"].items():
        found = assessment.metrics[name].to_json()
        assert {key: found[key] for key in wanted} == pytest.approx(wanted, abs=1e-12), name


def test_the_tables_give_the_expected_figures(folder, expected):
    scene = IndexScene(trials=True).set(expected["settings"])
    for kind in ("cases", "fields", "decisions"):
        scene.table(kind, read_rows(folder / f"index-{kind}.csv"))
    assert_matches(scene.assess(), expected)
    assert scene.found().keys() == {"below-pilot", "unsafe-not-blocked"}


def test_so_they_do_when_imported_first_and_given_budgets_afterwards(session, folder, expected):
    import_paths(session, sorted(folder.glob("*.csv")))
    for key, value in expected["settings"].items():
        set_value(session, key, str(value))
    assert_matches(session.assessment, expected)


def test_the_result_record_has_the_keys_of_the_published_template(shared):
    def shape(record):
        return [(key, list(v) if isinstance(v, dict) else None) for key, v in record.items()]

    spec = (shared / "specs" / "reliability-index.txt").read_text()
    template = json.loads(spec.split("```json")[1].split("```")[0])
    ours = json.loads(IndexScene().perfect().annex().pack_files()["index-result.json"])
    assert shape(ours) == shape(template)
