"""Checks of the system of record: what they find, and that they cannot write."""

import os
import socket
import sqlite3
from contextlib import closing

import pytest
from support.retrieval_server import TOKENS, hang

from workbench.base.errors import Refusal
from workbench.base.progress import Progress
from workbench.model.project.running import Check, Finds, Launch
from workbench.runner import sql
from workbench.runner.checks import Expectation, Indeterminate, read_records
from workbench.runner.process import Launcher
from workbench.runner.redaction import Secrets

# Its name has what means something in a URL. Windows allows no question mark.
LEDGER = "a ledger#%20.db" if os.name == "nt" else "a ledger?.db"
ONE = [{"number": "007", "amount": 12.5, "paid": True, "note": None}]
OTHER = [{"number": "007", "amount": 99}]


@pytest.fixture
def read(tmp_path):
    with closing(sqlite3.connect(tmp_path / LEDGER)) as ledger:
        ledger.executescript("CREATE TABLE t (n TEXT); INSERT INTO t VALUES ('a'), ('b');")
    launcher = Launcher(Launch(), tmp_path, Secrets(TOKENS))

    def reading(values=None, **check):
        check = Check(**{"via": "sql", "database": LEDGER} | check)
        return read_records(check, values or {}, launcher, Progress())

    return reading


@pytest.mark.parametrize(
    ("finds", "fields", "records", "before", "found"),
    [
        ("exactly-one", {"amount": "12.50", "paid": "yes", "note": ""}, ONE, [], "right"),
        ("exactly-one", {"number": "7"}, ONE, [], "wrong"),
        ("exactly-one", {"absent": "", "amount": "1"}, ONE, [], "wrong"),
        ("exactly-one", {"absent": ""}, ONE * 2, [], "wrong"),
        ("exactly-one", {"amount": "many"}, ONE, [], "wrong"),
        ("exactly-one", {}, ONE * 2, [], "wrong"),
        ("exactly-one", {}, [], [], "nothing"),
        ("exactly-one", {}, [], OTHER, "wrong"),
        ("exactly-one", {"amount": "12.5"}, OTHER, OTHER, "nothing"),
        ("record", {}, ONE * 2, [], "right"),
        ("record", {"amount": "12.5"}, ONE + OTHER, [], "wrong"),
        ("none", {}, [], [], "nothing"),
        ("none", {}, ONE, [], "wrong"),
    ],
)
def test_what_is_found(finds, fields, records, before, found):
    assert Expectation(Finds(finds), fields, False).judge(records, before) == found


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"Amount": "12.5"}, r"no field Amount \(it has number, amount"),
        ({"amount": "12,500"}, "should hold ‘12,500’, and holds ‘12.5’, which may or may not"),
    ],
)
def test_an_absent_or_ambiguous_field_is_neither_right_nor_wrong(fields, cause):
    with pytest.raises(Indeterminate, match=cause):
        Expectation(Finds.EXACTLY_ONE, fields, True).judge(ONE, [])


def test_sqlite_reads_its_virtual_tables(read, tmp_path):
    with closing(sqlite3.connect(tmp_path / LEDGER)) as ledger:
        ledger.executescript("CREATE VIRTUAL TABLE f USING fts5(n); INSERT INTO f VALUES ('a b');")
    assert read(query="SELECT value FROM json_each('[1, 2]')") == [{"value": 1}, {"value": 2}]
    assert read(query="SELECT n FROM f WHERE f MATCH 'b'") == [{"n": "a b"}]


def test_two_columns_with_one_name_are_refused(read):
    with pytest.raises(Indeterminate, match="two columns called n"):
        read(query="SELECT one.n, other.n FROM t AS one, t AS other")


def test_a_deletion_is_right_when_the_record_is_gone():
    deletion = Expectation(Finds.NONE, {}, should_verify=True)
    assert (deletion.judge([], ONE), deletion.judge(ONE, ONE)) == ("right", "nothing")


def test_a_value_is_bound_and_never_part_of_the_query(read):
    query = "SELECT n FROM t WHERE n = :n;"
    assert read({"n": "a"}, query=query) == [{"n": "a"}]
    assert read({"n": "a' OR '1' = '1"}, query=query) == []


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM t",
        "SELECT 1; DELETE FROM t",
        "WITH x AS (SELECT 1) DELETE FROM t RETURNING n",
        "WITH x AS (SELECT 1) UPDATE t SET n = 'c'",
        "WITH x AS (SELECT 1) INSERT INTO t VALUES ('c')",
        "PRAGMA user_version = 3",
        "UPDATE sqlite_master SET sql = ''",
        "ATTACH '{other}' AS other",
        "VACUUM INTO '{other}'",
    ],
)
@pytest.mark.parametrize("is_vetted", [True, False])
def test_no_query_writes_even_past_the_vetting(read, tmp_path, monkeypatch, query, is_vetted):
    if not is_vetted:
        monkeypatch.setattr(sql, "validate_query", lambda *_: None)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises((Refusal, Indeterminate)):
        read(query=query.format(other=tmp_path / "other.db"))
    assert before == {path: path.read_bytes() for path in tmp_path.iterdir()}


@pytest.mark.parametrize(
    "database",
    ["mssql://db.invalid/x", "postgresql:///x", "mysql://db.invalid/x?autocommit=true", "://"],
)
def test_a_database_that_is_unnamed_or_cannot_be_held_read_only_is_refused(tmp_path, database):
    with pytest.raises(Refusal):
        sql.address(database, tmp_path)


def test_a_missing_file_or_an_endless_query_is_indeterminate(read, tmp_path):
    with pytest.raises(Indeterminate, match="unable to open"):
        read(database="gone.db", query="SELECT 1")
    assert not (tmp_path / "gone.db").exists()
    endless = "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n FROM c) SELECT count(*) FROM c"
    with pytest.raises(Indeterminate):
        read(query=endless, timeout_s=0.1)


def test_a_get_escapes_its_values_and_carries_its_token(read, server):
    server.always = lambda handler: handler.reply(200, {"data": {"items": ONE}})
    url = server.url + "/invoices/{{n}}"
    assert read({"n": "a/b?c"}, via="http", url=url, records="data.items", secret="north") == ONE
    (request,) = server.requests
    assert request["path"] == "/invoices/a%2Fb%3Fc"
    assert request["headers"]["Authorization"] == f"Bearer {TOKENS['north']}"


@pytest.mark.parametrize(
    ("status", "body"), [(500, []), (401, []), (404, []), (200, b"<html>"), (200, b""), (200, [1])]
)
def test_a_reply_that_is_no_answer_is_not_an_absent_record(read, server, status, body):
    server.always = lambda handler: handler.reply(status, body)
    with pytest.raises(Indeterminate):
        read(via="http", url=server.url)


def test_a_404_is_absence_only_where_the_plan_says_so(read, server):
    server.always = lambda handler: handler.reply(404)
    assert read(via="http", url=server.url, not_found_is_absent=True) == []


def test_a_silent_or_closed_address_is_indeterminate(read, server):
    server.always = hang
    with pytest.raises(Indeterminate, match="no whole reply"):
        read(via="http", url=server.url, timeout_s=0.1)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(Indeterminate):
            read(via="http", url=f"http://127.0.0.1:{deaf.getsockname()[1]}/", timeout_s=2)


@pytest.mark.parametrize("code", ["print('[]'); raise SystemExit(1)", "pass"])
def test_a_command_that_fails_or_says_nothing_is_indeterminate(read, python, code):
    with pytest.raises(Indeterminate):
        read(via="command", command=python(code))
