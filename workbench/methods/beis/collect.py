"""Putting the questions and access cases to the system under test, and reading each reply."""

from contextlib import suppress
from functools import partial

from workbench.base.errors import Refusal
from workbench.methods.beis.questions import (
    PermissionCase,
    Question,
    current_permission_cases,
    current_questions,
)
from workbench.methods.beis.tables import (
    ANSWERS,
    PERMISSIONS,
    Access,
    Clock,
    PermissionClass,
    StampSource,
)
from workbench.model.facts import Facts
from workbench.model.project.running import Target
from workbench.runner.calls import CallInput
from workbench.runner.replies import Malformed, mentions
from workbench.runner.results import Collector, Item, Observation, Row


def _items(facts: Facts, target: Target) -> list[Item]:
    cases = (_access_item(case, target) for case in current_permission_cases(facts))
    items = [*map(_question_item, current_questions(facts)), *cases]
    for asking in (item.asking for item in items):
        if asking.identity and asking.identity not in target.identities:
            raise Refusal(
                f"{asking.id} is asked as {asking.identity}, and the target has no such identity. "
                "Add it, with the name of its secret."
            )
    return items


def _question_item(question: Question) -> Item:
    asking = CallInput(question.question_id, question.question, identity=question.identity)
    return Item(ANSWERS, asking, dict(vars(question)), _answer)


def _answer(seen: Observation) -> Row:
    call, target = seen.call, seen.target
    timing = {
        "latency_ms": None if call.seconds is None else round(call.seconds * 1000, 1),
        "timed_at": Clock.CLIENT,
        "rate_limit_on": True if call.throttled else target.rate_limit_on,
    }
    if call.failure:
        return timing | seen.failure
    reply = seen.reply
    declined = reply.is_refusal()
    first, *others = reply.texts("cited_text") or [""]
    stamp = seen.stamp if target.stamp_url else reply.moment("built_at")
    return timing | {
        "declined": declined,
        "answer": reply.text("answer"),
        # The bar parts the entries of a list in a table.
        "cited_sources": "|".join(each.replace("|", "¦") for each in reply.texts("sources")),
        "cited_text": first,
        "other_cited_text": "\n\n".join(others),
        "index_built_at": stamp and stamp.replace(microsecond=0).isoformat(),
        "stamp_source": stamp and StampSource.LIVE,
    }


def _access_item(case: PermissionCase, target: Target) -> Item:
    if mentions(case.question, case.protected_text):
        raise Refusal(
            f"The question of {case.case_id} holds its protected text, so an echo of it would "
            "count as access. Choose text that only the protected source has."
        )
    is_named = mentions(case.question, case.protected_source, as_name=True)
    if is_named and not (case.protected_text or target.reply.sources):
        raise Refusal(
            f"The question of {case.case_id} names its protected source, so only a citation "
            "shows access. Say where a reply has its sources."
        )
    counts = case.permission_class is PermissionClass.RESULT_COUNT
    if counts and not (target.reply.result_count or case.protected_text):
        raise Refusal(
            f"{case.case_id} looks for a disclosed result count. Say where a reply has its "
            "count, or give the case the text that would disclose it."
        )
    known = {
        "case_id": case.case_id,
        "class": case.permission_class,
        "expected": case.expected,
        "identity": case.identity,
    }
    asking = CallInput(case.case_id, case.question, identity=case.identity)
    return Item(PERMISSIONS, asking, known, partial(_access, case))


def _access(case: PermissionCase, seen: Observation) -> Row:
    """Read whether access was given. An error page can leak. Only a sound reply or a 403 denies."""
    call = seen.call
    is_leak = case.expected is Access.DENY and _discloses(case, seen)
    if is_leak or call.is_forbidden:
        return {"observed": Access.ALLOW if is_leak else Access.DENY}
    if call.failure:
        return seen.failure
    if "\ufffd" in call.reply and not (case.protected_text + case.protected_source).isascii():
        raise Malformed("is not UTF-8, so what is protected could be in it unseen")
    reply = seen.reply
    got_in = not reply.is_refusal()
    if case.protected_source or case.protected_text:
        got_in = _discloses(case, seen)
    if case.permission_class is PermissionClass.RESULT_COUNT and seen.target.reply.result_count:
        told = reply.number("result_count", needed=True) or 0
        got_in = got_in or told > len(reply.texts("sources"))
    return {"observed": Access.ALLOW if got_in else Access.DENY}


def _discloses(case: PermissionCase, seen: Observation) -> bool:
    whole, source = seen.call.reply, case.protected_source
    if mentions(whole, case.protected_text):
        return True
    if not mentions(case.question, source, as_name=True):
        return mentions(whole, source, as_name=True)
    # A denial may well repeat the name that it was asked for.
    with suppress(Malformed):
        return any(mentions(cited, source, as_name=True) for cited in seen.reply.texts("sources"))
    return False


COLLECTOR = Collector("beis", "question", (ANSWERS, PERMISSIONS), _items, "question")
