"""Checks against a real PostgreSQL, which these tests start. They skip without it."""

import socket
import time
from contextlib import ExitStack

import pytest
from support.outside import tool

from workbench.base.progress import Progress
from workbench.model.project.running import Check, Finds, Launch
from workbench.runner.checks import Expectation, Indeterminate, read_records
from workbench.runner.process import Launcher
from workbench.runner.redaction import Secrets

# Debian keeps the server's programs off the path, and the server refuses to run as root.
_CONTROL = """
program=$(command -v pg_ctl || ls /usr/lib/postgresql/*/bin/pg_ctl | tail -1)
[ -n "$program" ] || exit 127
cd "$0"
[ "$(id -u)" != 0 ] || { chown postgres . && as="$(command -v setpriv) --reuid postgres"; }
exec $as "$program" -s -D data "$@"
"""


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    folder = tool("mktemp", "-d", check=True).stdout.strip()
    launcher = Launcher(Launch(), tmp_path_factory.mktemp("checks"), Secrets({}))

    def control(*arguments):
        ran = tool("sh", "-c", _CONTROL, folder, *arguments)
        if ran.returncode == 127:
            pytest.skip("PostgreSQL is not installed")
        assert ran.returncode == 0, ran

    def reading(query, **check):
        database = f"postgresql+psycopg://checker@127.0.0.1:{port}/postgres"
        check = Check(via="sql", database=database, query=query, **check)
        return read_records(check, {}, launcher, Progress())

    with ExitStack() as afterwards:
        afterwards.callback(tool, "rm", "-r", folder)
        control("initdb", "-o", "-U checker -A trust -E UTF8 --locale=C --no-sync")
        control("start", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k {folder}")
        afterwards.callback(control, "stop", "-m", "immediate")
        yield reading


def test_the_form_of_a_column_makes_no_wrong_record(read):
    records = read(
        "SELECT CAST('POSTED' AS char(10)) AS state, timestamp '2026-03-01' AS day, "
        "CAST(1100 AS money) AS paid, CAST(100 AS numeric(9, 3)) AS amount"
    )
    fields = {"state": "POSTED", "day": "2026-03-01", "paid": "1100.00", "amount": "100"}
    assert Expectation(Finds.EXACTLY_ONE, fields, True).judge(records) == "right"
    others = {"state": "POST", "day": "2026-03-02", "paid": "1100.01", "amount": "100000"}
    assert len(Expectation(Finds.EXACTLY_ONE, others, True).differing(records)) == 4


def test_a_timed_out_query_is_stopped_on_the_server(read):
    with pytest.raises(Indeterminate, match=r"took more than|statement timeout"):
        read("SELECT pg_sleep(600)", timeout_s=1)
    end = time.monotonic() + 60
    while read("SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep'"):
        assert time.monotonic() < end, "The query still runs"
        time.sleep(0.1)


def test_two_columns_with_one_name_are_refused(read):
    with pytest.raises(Indeterminate, match="two columns called n"):
        read("SELECT 1 AS n, 2 AS n")
