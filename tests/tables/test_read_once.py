"""A table that was read to see what a folder holds is not read again, unless it has changed."""

from hypothesis import given
from hypothesis import strategies as st
from support.effort import examples
from support.exports import item, write_export

from workbench.actions.importing.as_proposed import import_as_proposed
from workbench.actions.importing.import_plan import LooseRuns
from workbench.base.progress import Progress
from workbench.readers.guessing.choices import read_as_chosen
from workbench.readers.recognise import read_paths
from workbench.readers.tables import files
from workbench.readers.tables.mapping import Mapping
from workbench.readers.tables.spelling import fold, fold_each


def proposed(folder, earlier=None):
    return read_as_chosen([folder], Progress(), Mapping(), {}, (), folder, earlier)


def test_an_earlier_reading_gives_what_a_fresh_one_does(tmp_path):
    write_export(tmp_path / "queue.csv", [item(1), item(2, "Failed")])
    earlier = read_paths([tmp_path], Progress())
    (again, guesses), (fresh, fresh_guesses) = proposed(tmp_path, earlier), proposed(tmp_path)
    assert again.tables[0] is earlier.tables[0]
    assert (again.tables, guesses) == (fresh.tables, fresh_guesses)
    (file,), (fresh_file,) = again.files, fresh.files
    file.tree = fresh_file.tree
    assert file == fresh_file


def test_a_file_that_has_changed_since_is_read_again(tmp_path):
    write_export(tmp_path / "queue.csv", [item(1)])
    earlier = read_paths([tmp_path], Progress())
    write_export(tmp_path / "queue.csv", [item(1, "Failed")])
    reading, _ = proposed(tmp_path, earlier)
    assert reading.tables[0].table.column("outcome") == ["failure"]


def write_folder(folder):
    folder.mkdir()
    write_export(folder / "queue.csv", [item(n, reference=f"INV-{n}") for n in (1, 2)])
    (folder / "work-list.csv").write_text("Invoice,Amount\nINV-1,5\nINV-2,7\n")
    (folder / "ledger.csv").write_text("Document,Invoice,User\n91,INV-1,bot\n92,INV-2,bot\n")
    return folder


def test_each_file_of_a_folder_is_parsed_once(session, tmp_path, monkeypatch):
    parsed, parse = [], files.read_delimited
    monkeypatch.setattr(
        files,
        "read_delimited",
        lambda content, *rest: parsed.append(content) or parse(content, *rest),
    )
    sent = write_folder(tmp_path / "sent")
    plan = import_as_proposed(session, [sent], Progress(), LooseRuns(), Mapping(), "")
    assert sorted(parsed) == sorted(file.read_bytes() for file in sent.iterdir())
    kept = {file.name: file.role for file in session.evidence.kept}
    assert kept == {"work-list.csv": "expected", "ledger.csv": "records"}
    assert not plan.reading.unknown


def test_an_unknown_table_that_has_changed_since_is_parsed_again(tmp_path):
    sent = write_folder(tmp_path / "sent")
    earlier = read_paths([sent], Progress())
    assert proposed(sent, earlier)[1] == proposed(sent)[1]
    (sent / "ledger.csv").write_text("Document,Invoice,User\n91,INV-1,bot\n")
    why = {guess.shown: guess.why for guess in proposed(sent, earlier)[1]}
    assert why["sent/ledger.csv"].startswith("1 row,")


@examples(200)
@given(st.lists(st.text("aZ09-_ .\0\n") | st.text(max_size=4), max_size=5))
def test_a_column_is_folded_as_its_cells_are(texts):
    assert fold_each(texts) == list(map(fold, texts))
