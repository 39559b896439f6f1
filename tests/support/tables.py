"""Writing one table in each of the forms in which people save it."""

import csv
import io
import json
import re

import xlsxwriter

from workbench.actions.importing.import_plan import import_paths
from workbench.base.progress import Progress
from workbench.readers.recognise import read_paths
from workbench.readers.tables.mapping import Mapping

_DECIMAL = re.compile(r"\d+\.\d+")
_NUMBER = re.compile(r"(0|[1-9]\d*)(\.\d+)?")
_EXACT_TEXT = ("observed", "config_version")


def rows_of(text):
    return list(csv.reader(io.StringIO(text.strip())))


def write_csv(path, rows, delimiter=",", encoding="utf-8", **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding=encoding, newline="") as stream:
        csv.writer(stream, delimiter=delimiter, **options).writerows(rows)
    return path


def write_xlsx(path, **sheets):
    with xlsxwriter.Workbook(path) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return path


def _mapped(rows, change):
    """Values that are compared as text stay as they are, as in a column formatted as text."""
    header = rows[0]
    kept = {*_EXACT_TEXT, *["expected"] * ("observed" in header)}
    return [
        header,
        *(
            [c if n in kept else change(c) for n, c in zip(header, r, strict=True)]
            for r in rows[1:]
        ),
    ]


def _typed(cell):
    if _NUMBER.fullmatch(cell):
        return json.loads(cell)
    return {"yes": True, "no": False, "": None}.get(cell, cell)


def _objects(rows):
    header, *body = _mapped(rows, _typed)
    return [dict(zip(header, row, strict=True)) for row in body]


def _european(path, rows):
    commas = _mapped(rows, lambda c: c.replace(".", ",") if _DECIMAL.fullmatch(c) else c)
    return write_csv(path.with_suffix(".csv"), commas, ";", "cp1252")


def _other_words(path, rows):
    words = {
        "yes": "Y",
        "no": "FALSE",
        "verified": " Verified ",
        "halt": "HALT",
        "ordinary": "Ordinary",
    }
    _, *body = _mapped(rows, lambda cell: words.get(cell, cell))
    header = [f" {name.replace('_', ' ').title()} " for name in rows[0]]
    return write_csv(path.with_suffix(".csv"), [header, *body])


def _decorated(rows):
    header, *body = ([*row, "x" * (200_000 if n == 1 else 1)] for n, row in enumerate(rows))
    header[-1] = "Remarks"
    return [["Results, as exported"], [], header, body[0], [], *body[1:], [""] * len(header)]


def _json(path, text):
    path.write_text(text, encoding="utf-8")
    return path


FORMS = {
    "clean": lambda p, rows: write_csv(p.with_suffix(".csv"), rows),
    "semicolons-and-decimal-commas": _european,
    "bom-and-quotes": lambda p, rows: write_csv(
        p.with_suffix(".CSV"), rows, encoding="utf-8-sig", quoting=csv.QUOTE_ALL
    ),
    "utf-16-tabs": lambda p, rows: write_csv(p.with_suffix(".txt"), rows, "\t", "utf-16"),
    "other-words": _other_words,
    "title-gaps-and-long-cell": lambda p, rows: write_csv(p.with_suffix(".csv"), _decorated(rows)),
    "reversed": lambda p, rows: write_csv(
        p.with_suffix(".tsv"), [row[::-1] for row in (rows[0], *rows[:0:-1])], "\t"
    ),
    "workbook": lambda p, rows: write_xlsx(
        p.with_suffix(".xlsx"), Cover=[["Read me"]], Data=[["Title"], [], *_mapped(rows, _typed)]
    ),
    "json": lambda p, rows: _json(p.with_suffix(".json"), json.dumps(_objects(rows), indent=1)),
    "json-lines": lambda p, rows: _json(
        p.with_suffix(".jsonl"), "\n".join(map(json.dumps, _objects(rows)))
    ),
}


def read(path, **mapping):
    """The one table in a file, read without a project."""
    reading = read_paths([path], Progress(), mapping=Mapping(**mapping))
    reading.close()
    (only,) = reading.tables
    return only.table


def give(session, text, name="trials.csv", **options):
    """Import a file with this text, written beside the project."""
    path = session.folder.path.parent / name
    path.parent.mkdir(exist_ok=True)
    path.write_text(text.strip() + "\n", encoding="utf-8", newline="")
    return import_paths(session, [path], **options)
