"""A table that was read to see what a folder holds is not read again, unless it has changed."""

from support.exports import item, write_export

from workbench.base.progress import Progress
from workbench.readers.guessing.choices import read_as_chosen
from workbench.readers.recognise import read_paths
from workbench.readers.tables.mapping import Mapping


def proposed(folder, earlier=()):
    return read_as_chosen([folder], Progress(), Mapping(), {}, (), folder, earlier)


def test_an_earlier_reading_gives_what_a_fresh_one_does(tmp_path):
    write_export(tmp_path / "queue.csv", [item(1), item(2, "Failed")])
    earlier = read_paths([tmp_path], Progress()).tables
    (again, guesses), (fresh, fresh_guesses) = proposed(tmp_path, earlier), proposed(tmp_path)
    assert again.tables[0] is earlier[0]
    assert (again.tables, guesses) == (fresh.tables, fresh_guesses)
    (file,), (fresh_file,) = again.files, fresh.files
    file.tree = fresh_file.tree
    assert file == fresh_file


def test_a_file_that_has_changed_since_is_read_again(tmp_path):
    write_export(tmp_path / "queue.csv", [item(1)])
    earlier = read_paths([tmp_path], Progress()).tables
    write_export(tmp_path / "queue.csv", [item(1, "Failed")])
    reading, _ = proposed(tmp_path, earlier)
    assert reading.tables[0].table.column("outcome") == ["failure"]
