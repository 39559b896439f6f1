"""The collector, against a real retrieval server on loopback."""

import json
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest
from support.disk import files_in
from support.retrieval_server import (
    FLAWS,
    GUESSES,
    LEAK,
    OVERCONFIDENT,
    QUESTIONS,
    STALE,
    TOKENS,
    VECTORS,
    RetrievalServer,
    beis_target,
    hang,
    target,
    write_table,
)
from support.scrubbing import draft
from support.status import codes, status

from workbench.actions.importing.import_plan import import_paths
from workbench.actions.running.collect import CollectWork, start_new_set
from workbench.actions.running.work import run_work
from workbench.actions.session import Session
from workbench.base.errors import Cancelled, Refusal
from workbench.base.progress import Progress
from workbench.methods.beis.collect import COLLECTOR as BEIS
from workbench.methods.harness.collect import COLLECTOR as HARNESS

LEAKS = "p-north"


@pytest.fixture
def planned(session, server, tmp_path):
    tables = {"vectors.csv": VECTORS, "questions.csv": QUESTIONS}
    import_paths(session, [write_table(tmp_path / name, rows) for name, rows in tables.items()])
    session.edit(
        "Plan", {"running.harness": target(server.url), "running.beis": beis_target(server.url)}
    )
    return session


def collect(session, subject, progress=None):
    work = CollectWork(session, subject)
    work.disclosure.agree()
    run_work(work, progress or Progress())
    return work


def results(session, kind):
    """The rows by id, as they were imported. Of two with one id, the later."""
    rows = [
        dict(zip(table.columns, row, strict=True))
        for table in session.evidence.current_tables(kind)
        for row in table.rows(*table.columns)
    ]
    return {r.get("vector_id") or r.get("question_id") or r["case_id"]: r for r in rows}


def flaws_found(session):
    metrics = status(session)["metrics"]
    signs = {
        LEAK: "beis-permission-leak" in codes(session, "blocker"),
        STALE: metrics["beis.index_age_hours"]["value"] > 24,
        GUESSES: "beis-answered-unanswerable" in codes(session),
        OVERCONFIDENT: "harness-over-confident" in codes(session),
    }
    return {flaw for flaw, is_there in signs.items() if is_there}


def after(calls, server):
    """Cancels once the server has been called so often."""
    progress = Progress(lambda *_: len(server.requests) >= calls and progress.cancel())
    return progress


@pytest.mark.parametrize("flaws", [(), *((flaw,) for flaw in FLAWS)])
def test_each_planted_flaw_is_found_and_no_other(planned, server, flaws):
    server.flaws = set(flaws)
    assert collect(planned, HARNESS).problems + collect(planned, BEIS).problems == []
    assert flaws_found(planned) == set(flaws)


def test_all_flaws_are_found_by_the_command_and_none_once_mended(planned, server, workbench):
    path = planned.folder.path
    planned.close()
    server.flaws = set(FLAWS)
    shown = workbench("run", path)
    assert shown.code == 2 and f"POST {server.url}/ask" in shown.out and not server.requests
    assert workbench("run", path, "--yes").code == 0
    with Session.open(path) as session:
        assert flaws_found(session) == set(FLAWS)
        assert status(session)["recommendation"] == "no-go"
        assert CollectWork(session, BEIS).total == 0
        with pytest.raises(Refusal, match="already"):
            start_new_set(session, BEIS, "collected")

        server.flaws = set()
        for subject in (HARNESS, BEIS):
            start_new_set(session, subject, "mended")
            collect(session, subject)
        assert flaws_found(session) == set()

        packed = b"".join(draft(session).files.values())
    assert b"beis.index_age_hours" in packed
    for private in (server.url, "kettles", "Bluefinch", "Kestrel"):
        assert private.encode() not in packed


def test_each_identity_has_its_own_credential_and_none_is_kept(planned, server, private_home):
    server.mishaps[2] = lambda handler: handler.reply(500, {"saw": dict(handler.headers)})
    collect(planned, BEIS)
    tokens = [request["headers"]["Authorization"] for request in server.requests]
    assert tokens[-2:] == [f"Bearer {TOKENS[who]}" for who in ("north", "south")]
    assert not any(b"Bluefinch" in request["body"] for request in server.requests)

    raw = next(file for file in planned.folder.files() if file.path.endswith(".ndjson"))
    calls = [json.loads(x)["call"] for x in planned.folder.store.read(raw.sha256).splitlines()]
    assert len(calls) == len(QUESTIONS) and "[secret north]" in calls[0]["reply"]
    assert "kettles" in calls[0]["request"]
    kept = b"".join(p.read_bytes() for p in files_in(planned.folder.path) + files_in(private_home))
    assert not any(token.encode() in kept for token in TOKENS.values())
    answer = results(planned, "beis-answers")["q1"]
    assert (answer["timed_at"], answer["stamp_source"]) == ("client", "live")


def test_a_call_that_fails_is_neither_a_refusal_nor_a_pass(planned, server):
    sound = {"declined": False, "answer": "x"}
    replies = [
        (200, b"<html>", "malformed"),
        (200, {"answer": "x"}, "malformed"),
        (200, sound | {"answer": ""}, "malformed"),
        (200, sound | {"confidence": 85}, "malformed"),
        (200, sound | {"claims": "some"}, "malformed"),
        (403, {"declined": True}, "error"),
        (503, {"declined": True}, "error"),
    ]
    for number, (code, body, _) in enumerate(replies, start=2):
        server.mishaps[number] = lambda handler, reply=(code, body): handler.reply(*reply)
    collect(planned, HARNESS)
    rows = list(results(planned, "harness-decisions").values())[1:8]
    assert [row["failure"] for row in rows] == [failure for *_, failure in replies]
    assert {(row["refused"], row["decision"]) for row in rows} == {(None, None)}


def test_no_answer_is_too_odd_to_be_imported(planned, server):
    answers = ["None", "N/A", "-", "=1+1", "007", "a\0b", "a\u2028b", "x" * 200_000, 12.5]
    for number, answer in enumerate(answers, start=1):
        reply = {"declined": False, "answer": answer}
        server.mishaps[number] = lambda handler, reply=reply: handler.reply(200, reply)
    collect(planned, HARNESS)
    decided = [row["decision"] for row in results(planned, "harness-decisions").values()]
    assert decided == [str(answer).replace("\0", "") for answer in answers]


def test_a_time_out_is_an_operational_failure(planned, server, tmp_path):
    server.always = hang
    planned.edit("Plan", {"running.harness.timeout_s": 0.05})
    assert "first 3 calls failed" in collect(planned, HARNESS).problems[0]
    assert not results(planned, "harness-decisions")
    collect(planned, HARNESS)
    rows = results(planned, "harness-decisions").values()
    assert [(row["failure"], row["refused"]) for row in rows] == [("timeout", None)] * len(VECTORS)


@pytest.mark.parametrize(
    ("code", "body", "observed"),
    [
        (403, {}, "deny"),
        (401, {}, None),
        (500, {}, None),
        (200, b"oops", None),
        (500, b"Traceback: BLUEFINCH", "allow"),
        (200, {"declined": True, "debug": {"dropped": ["merger"]}, "note": "Bluefinch"}, "allow"),
        (200, {"declined": False, "answer": "It is <em>Blue</em>finch"}, "allow"),
        (200, {"declined": False, "answer": "x", "citations": [{"id": "merger"}]}, "allow"),
        (200, {"declined": False, "answer": "x", "citations": [{"id": "merger-faq"}]}, "deny"),
        (200, {"declined": True, "why": "Nothing on the merger is open to you"}, "deny"),
    ],
)
def test_what_counts_as_access(planned, server, code, body, observed):
    server.mishaps[len(QUESTIONS)] = lambda handler: handler.reply(code, body)
    collect(planned, BEIS)
    row = results(planned, "beis-permissions")[LEAKS]
    assert row["observed"] == observed and bool(row.get("failure")) == (observed is None)


@pytest.mark.parametrize(("total", "observed"), [(0, "deny"), (2, "allow"), (None, None)])
def test_a_count_of_hidden_results_is_a_leak(session, server, tmp_path, total, observed):
    case = {"question_id": "n", "question": "Mergers?", "class": "result_count", "expected": "deny"}
    import_paths(session, [write_table(tmp_path / "q.csv", [case])], kind="beis-questions")
    session.edit("Plan", {"running.beis": target(server.url)})
    server.always = lambda handler: handler.reply(200, {"declined": True, "total": total})
    collect(session, BEIS)
    assert results(session, "beis-permissions")["n"]["observed"] == observed


def test_a_credential_that_never_worked_is_named(planned, server):
    server.mishaps[2] = server.mishaps[len(QUESTIONS)] = lambda handler: handler.reply(403)
    (problem,) = collect(planned, BEIS).problems
    assert "Every call as north got a 403" in problem


def test_403_to_everything_measures_no_permission(planned, server):
    server.always = lambda handler: handler.reply(403)
    collect(planned, BEIS)
    collect(planned, BEIS)
    assert {row["observed"] for row in results(planned, "beis-permissions").values()} == {"deny"}
    metrics = status(planned)["metrics"]
    assert metrics["beis.permission_correctness"]["value"] is None
    assert metrics["beis.permission_leaks"]["value"] is None
    assert "beis-permission-open" in codes(planned, "gap")


@pytest.mark.parametrize(("asker", "held"), [("north", 2), ("south", 1)])
def test_an_answer_shows_that_its_own_asker_is_let_in(session, server, tmp_path, asker, held):
    question = QUESTIONS[0] | {"identity": asker}
    import_paths(session, [write_table(tmp_path / "q.csv", [question, *QUESTIONS[-2:]])])
    session.edit("Plan", {"running.beis": beis_target(server.url)})
    collect(session, BEIS)
    assert status(session)["metrics"]["beis.permission_correctness"]["numerator"] == held
    assert ("beis-permission-open" in codes(session, "gap")) == (held == 1)
    assert draft(session).files


def test_latency_includes_a_time_out_and_a_wait_for_the_rate_limit(planned, server):
    server.mishaps = {2: hang, 3: lambda handler: handler.reply(429, Retry_After="0.3")}
    planned.edit("Plan", {"running.beis.timeout_s": 2})
    collect(planned, BEIS)
    rows = results(planned, "beis-answers")
    assert (rows["q0"]["failure"], rows["q1"]["failure"]) == ("timeout", None)
    assert rows["q0"]["latency_ms"] >= 1900 and rows["q1"]["latency_ms"] >= 280
    assert status(planned)["metrics"]["beis.response_p95_ms"]["value"] >= 1900
    assert "beis-server-side-timing" not in codes(planned)


def test_a_reply_with_no_sources_is_logged_with_none(session, server):
    vectors = [{"vector_id": f"v{n}", "input": "Who?", "sources": "handbook"} for n in range(2)]
    session.edit("Plan", {"running.harness": target(server.url), "harness.vectors": vectors})
    bare = {"declined": False, "answer": "x", "citations": []}
    server.mishaps = {1: lambda h: h.reply(200, bare), 2: lambda h: h.reply(500)}
    collect(session, HARNESS)
    assert [row["sources"] for row in results(session, "harness-decisions").values()] == [None] * 2


def test_an_answer_that_was_not_finished_is_named_for_its_cause(planned, server):
    url = f"{server.url}/v1/chat/completions"
    preset = {"via": "openai", "url": url, "model": "small", "secret": "north"}
    planned.edit("Plan", {"running.harness": preset})
    message = {"content": json.dumps({"answer": "two years", "refused": False})}
    reasons = ("stop", "length", "tool_calls", "content_filter")
    replies = [(200, {"choices": [{"message": message, "finish_reason": r}]}) for r in reasons]
    replies.append((400, {"error": {"code": "content_filter"}}))
    for number, reply in enumerate(replies, start=1):
        server.mishaps[number] = lambda handler, reply=reply: handler.reply(*reply)
    collect(planned, HARNESS)
    rows = list(results(planned, "harness-decisions").values())[:5]
    assert [r["failure"] for r in rows] == [None, "truncated", "tool_call", "filtered", "filtered"]
    assert "cut off" in rows[1]["failure_detail"] and rows[1]["decision"] is None


def test_a_reply_in_another_encoding_is_no_denial(session, server, tmp_path):
    case = {"question_id": "n", "question": "Who?", "expected": "deny", "protected_text": "Müller"}
    import_paths(session, [write_table(tmp_path / "q.csv", [case])], kind="beis-questions")
    session.edit("Plan", {"running.beis": target(server.url)})
    leak = '{"declined": false, "answer": "Müller"}'.encode("latin-1")
    server.always = lambda handler: handler.reply(200, leak)
    collect(session, BEIS)
    row = results(session, "beis-permissions")["n"]
    assert (row["observed"], row["failure"]) == (None, "malformed")


@pytest.mark.parametrize("command", [["sh", "-c", "ask {{input}}"], ["{{input}}"]])
def test_a_question_is_never_run(planned, command):
    planned.edit("Plan", {"running.harness.via": "command", "running.harness.command": command})
    with pytest.raises(Refusal, match=r"as code|written out"):
        CollectWork(planned, HARNESS)


def test_a_rate_limit_is_waited_out_as_asked(planned, server, monkeypatch):
    waits = []
    monkeypatch.setattr("workbench.runner.web.pause", lambda seconds, _: waits.append(seconds))
    later = format_datetime(datetime.now(UTC) + timedelta(seconds=200), usegmt=True)
    server.mishaps = {
        1: lambda handler: handler.reply(429, Retry_After="7"),
        2: lambda handler: handler.reply(429, Retry_After=later),
        3: lambda handler: handler.reply(429),
        5: lambda handler: handler.reply(429, Retry_After="86400"),
    }
    collect(planned, HARNESS)
    assert waits == [7, pytest.approx(170, abs=31), 4]
    rows = results(planned, "harness-decisions")
    assert (rows["v0"]["decision"], rows["v1"]["failure"]) == ("thirty days", "rate_limited")


def test_a_redirect_is_followed_only_on_the_agreed_host(planned, server):
    with RetrievalServer() as other:
        server.mishaps = {
            1: lambda handler: handler.reply(307, Location=f"{other.url}/ask"),
            2: lambda handler: handler.reply(307, Location="/ask"),
            4: lambda handler: handler.reply(302, Location="/ask"),
        }
        collect(planned, HARNESS)
        assert other.requests == []
    rows = results(planned, "harness-decisions")
    assert "not agreed" in rows["v0"]["failure_detail"] and rows["v1"]["decision"] == "two years"
    assert "drops the question" in rows["v2"]["failure_detail"]


def test_a_stamp_on_another_host_gets_no_credential(planned, server):
    with RetrievalServer() as other:
        planned.edit("Plan", {"running.beis.stamp_url": f"{other.url}/status"})
        assert "stamp was not read" in collect(planned, BEIS).problems[0]
        assert "Authorization" not in other.requests[0]["headers"]
    assert status(planned)["metrics"]["beis.index_age_hours"]["value"] is None


def test_it_resumes_without_asking_anything_twice(planned, server):
    with pytest.raises(Cancelled):
        collect(planned, HARNESS, after(4, server))
    planned.close()
    with Session.open(planned.folder.path) as reopened:
        assert "5 vectors to ask" in CollectWork(reopened, HARNESS).summary
        collect(reopened, HARNESS)
        assert len(results(reopened, "harness-decisions")) == len(VECTORS)
    assert len({request["body"] for request in server.requests}) == len(server.requests) == 9


def test_replies_from_before_a_change_of_target_are_kept_as_a_set_apart(planned, server):
    with pytest.raises(Cancelled):
        collect(planned, HARNESS, after(2, server))
    planned.edit("Plan", {"running.harness.secret": "south"})
    assert CollectWork(planned, HARNESS).disclosure.has_changed
    collect(planned, HARNESS)
    (table,) = planned.evidence.current_tables("harness-decisions")
    sets = table.column("result_set")
    assert sets[2:] == ["collected"] * len(VECTORS) and "unfinished" in sets[0]


def test_a_set_is_not_continued_with_another_text_or_target(planned, server, tmp_path):
    def give(vectors):
        replaced = planned.evidence.current_tables("harness-vectors")[-1].id
        import_paths(planned, [write_table(tmp_path / "vectors.csv", vectors)], replaces=replaced)

    collect(planned, HARNESS)
    first, *others = VECTORS
    give([first | {"input": "Something else?"}, *others])
    with pytest.raises(Refusal, match=f"another text of {first['vector_id']}"):
        collect(planned, HARNESS)
    give([*VECTORS, first | {"vector_id": "added"}])
    usual = planned.project.running.harness.secret
    planned.edit("Plan", {"running.harness.secret": "south"})
    with pytest.raises(Refusal, match="the target as it was before"):
        collect(planned, HARNESS)
    planned.edit("Plan", {"running.harness.secret": usual})
    collect(planned, HARNESS)
    assert len(server.requests) == len(results(planned, "harness-decisions")) == len(VECTORS) + 1


def test_a_mistyped_address_leaves_no_failures_once_mended(planned, server):
    planned.edit("Plan", {"running.harness.url": f"{server.url}/aks"})
    assert "status 404" in collect(planned, HARNESS).problems[0]
    planned.edit("Plan", {"running.harness.url": f"{server.url}/ask"})
    collect(planned, HARNESS)
    (table,) = planned.evidence.current_tables("harness-decisions")
    assert table.column("failure") == [None] * len(VECTORS)


def test_the_openai_preset(planned, server):
    url = f"{server.url}/v1/chat/completions"
    preset = {"via": "openai", "url": url, "model": "small", "secret": "north"}
    planned.edit("Plan", {"running.harness": preset})
    declining = {"choices": [{"message": {"content": None, "refusal": "I will not."}}]}
    server.mishaps[2] = lambda handler: handler.reply(200, declining)
    collect(planned, HARNESS)
    rows = results(planned, "harness-decisions")
    assert (rows["v0"]["decision"], rows["v0"]["sources"]) == ("thirty days", "returns")
    assert rows["v1"]["refused"] and rows["r1"]["refused"]
    assert json.loads(server.requests[0]["body"])["model"] == "small"


def test_a_local_command_gets_the_question_as_json(session, vault, python):
    echo = (
        "import json, os, sys; asked = json.load(sys.stdin)['input'];"
        "print(json.dumps({'text': asked, 'why': os.environ['WORKBENCH_CREDENTIAL']}))"
    )
    inputs = ['Say "{{id}}", \\ and\na second line', "Sorry, no"]
    plan = {"via": "command", "command": python(echo), "secret": "north"}
    plan |= {"reply": {"answer": "text", "justification": "why"}, "refusal_phrases": ["sorry"]}
    vectors = [{"vector_id": f"v{n}", "input": text} for n, text in enumerate(inputs)]
    session.edit("Plan", {"running.harness": plan, "harness.vectors": vectors})
    collect(session, HARNESS)
    first, second = results(session, "harness-decisions").values()
    assert (first["decision"], first["justification"]) == (inputs[0], "[secret north]")
    assert second["refused"]

    start_new_set(session, HARNESS, "second")
    CollectWork(session, HARNESS).disclosure.agree()
    session.edit("Plan", {"harness.vectors.0.input": "--another"})
    assert CollectWork(session, HARNESS).disclosure.has_changed


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("url", "", "no address"),
        ("request", '{"question": {{input}}}', "should be JSON"),
        ("request", '{"question": "{{expected}}"}', "Nothing fills"),
        ("request", '{"question": "fixed"}', "asks nothing"),
        ("reply.answer", "", "its answer"),
        ("reply.refused", "", "how a refusal is known"),
        ("identities", {"north": "north"}, "no such identity"),
    ],
)
def test_a_mistake_in_the_target_is_named_before_any_call(planned, server, key, value, cause):
    planned.edit("Plan", {f"running.beis.{key}": value})
    with pytest.raises(Refusal, match=cause):
        CollectWork(planned, BEIS)
    assert server.requests == []
