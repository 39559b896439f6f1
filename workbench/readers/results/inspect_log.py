"""An Inspect log. A sample is a case, and each of its epochs a trial."""

import math
from contextlib import suppress
from itertools import takewhile
from typing import Any

from workbench.base.errors import Refusal
from workbench.base.formatting import count, listing
from workbench.base.jsonio import digest_of
from workbench.readers.results.model import (
    Result,
    Results,
    Status,
    Undecided,
    amount,
    brief,
    items,
    part,
    refuse_if_too_many,
)
from workbench.readers.tables.mapping import Mapping
from workbench.readers.tables.pages import Page
from workbench.readers.tables.questions import Choice, Question

_KEPT = (
    *("id", "epoch", "scores", "error", "limit", "total_time", "started_at"),
    *("retries", "error_retries", "invalidation", "model_calls", "uuid", "is_cached"),
    "input_digest",
)
_OF_THE_INPUT = ("input", "choices", "metadata", "files", "setup")
_WORDS = {"c": 1.0, "i": 0.0, "p": 0.5, "n": 0.0, "yes": 1.0, "no": 0.0, "true": 1.0, "false": 0.0}
_PARTIAL = "P"


def is_inspect(document: Any) -> bool:
    return "task" in part(document, "eval") and ("version" in document or "status" in document)


def without_transcript(sample: dict[str, Any]) -> dict[str, Any]:
    """Strip a sample of its transcript, which is most of its size."""
    kept = {key: sample[key] for key in _KEPT if key in sample}
    if sample.get("input"):
        kept["input_digest"] = digest_of([sample.get(key) for key in _OF_THE_INPUT])
    if events := items(sample, "events"):
        kept["model_calls"] = sum(
            event.get("event") == "model" and event.get("cache") != "read" for event in events
        )
        solving = takewhile(lambda event: event.get("type") not in ("scorers", "scorer"), events)
        replies = [event for event in solving if event.get("event") == "model"]
        kept["is_cached"] = bool(replies) and all(r.get("cache") == "read" for r in replies)
    if "score" in sample and "scores" not in sample:  # The first version had one scorer.
        kept["scores"] = {"score": sample["score"]}
    return kept


def read_inspect(log: dict[str, Any], mapping: Mapping) -> Results:
    about = part(log, "eval")
    names = [about.get(key) for key in ("run_id", "task_id", "created")]
    execution, task = digest_of(names)[:16], brief(about.get("task"))
    # A sample that was logged twice counts once, as its last entry.
    latest = {
        repr((s.get("id"), s.get("epoch"))): without_transcript(s) for s in items(log, "samples")
    }
    samples = list(latest.values())
    refuse_if_too_many(samples)
    scores = [_scores(sample) for sample in samples]
    verdicts = _verdicts(scores, mapping)
    records = [
        _record(sample, verdict, execution, task)
        for sample, verdict in zip(samples, verdicts, strict=True)
    ]
    graded = {n for each in scores for n, value in each.items() if _is_graded(value)}
    for record, sample, each in zip(records, samples, scores, strict=True):
        values = [value for name, value in each.items() if name not in graded]
        values += (value for value in _scores_before_edits(sample) if not _is_graded(value))
        record.failed_otherwise = any(_verdict(value, 1) is Status.FAILED for value in values)
    results = Results("inspect", sorted(records, key=lambda record: record.trial or 0))
    results.model = brief(about.get("model"))
    total = amount(part(log, "results").get("total_samples"))
    results.compare({"records": total})
    # A log that was tried again has the task's id still, and the samples that had finished.
    is_cut_off = log.get("status") != "success" and not (total and len(samples) >= total)
    series = digest_of([about.get("task_id"), task])
    results.page = Page(series, len(samples), int(total or 0), has_next=is_cut_off)
    results.notes += _warnings(log, samples)
    return results


def _scores(sample: dict[str, Any]) -> dict[str, Any]:
    """A sample's scores by scorer. One that has parts gives a score for each, as scorer.part."""
    found: dict[str, Any] = {}
    for scorer, score in part(sample, "scores").items():
        value = part(score).get("value")
        if isinstance(value, dict | list):
            inner = value.items() if isinstance(value, dict) else enumerate(value, start=1)
            found |= {f"{scorer}.{name}": each for name, each in inner}
        else:
            found[scorer] = value
    return found


def _scores_before_edits(sample: dict[str, Any]) -> list[Any]:
    histories = (part(score).get("history") for score in part(sample, "scores").values())
    return [part(h[0]).get("value") for h in histories if isinstance(h, list) and h]


def _number(value: Any) -> float | None:
    if isinstance(value, str) and value.strip().casefold() in _WORDS:
        return _WORDS[value.strip().casefold()]
    with suppress(TypeError, ValueError, OverflowError):
        return None if math.isnan(number := float(value)) else number
    return None


def _is_graded(value: Any) -> bool:
    """Whether a score is a number that needs a pass mark."""
    return _number(value) not in (None, 0, 1) and value != _PARTIAL


def _verdicts(scores: list[dict[str, Any]], mapping: Mapping) -> list[Status]:
    scorers = list(dict.fromkeys(name for each in scores for name in each))
    choices = tuple(Choice(name, "") for name in scorers)
    if mapping.scorer and mapping.scorer not in scorers:
        text = f"It has no scorer ‘{mapping.scorer}’, only {listing(scorers, 20) or 'none'}."
        raise Undecided(Question("scorer", text, choices))
    chosen = [mapping.scorer] if mapping.scorer else scorers
    is_graded = any(_is_graded(each.get(name)) for name in chosen for each in scores)
    pass_mark = 1.0 if mapping.pass_mark is None else mapping.pass_mark
    by_scorer = {tuple(_verdict(each.get(name), pass_mark) for each in scores) for name in chosen}
    if len(by_scorer) > 1 or (is_graded and len(chosen) > 1):
        raise Undecided(Question("scorer", "Which of its scorers decides a pass?", choices))
    if is_graded and mapping.pass_mark is None:
        raise Undecided(
            Question("pass_mark", "Its scores are numbers. From which on is it a pass?")
        )
    return list(by_scorer.pop()) if by_scorer else [Status.UNSCORED] * len(scores)


def _verdict(value: Any, pass_mark: float) -> Status:
    number = _number(value)
    if number is None:
        return Status.UNSCORED
    return Status.PASSED if number >= pass_mark else Status.FAILED


def _record(sample: dict[str, Any], verdict: Status, execution: str, task: str) -> Result:
    name, epoch = sample.get("id"), sample.get("epoch", 1)
    if not isinstance(name, str | int) or type(epoch) is not int or epoch < 0:
        raise Refusal("one of its samples has no id, or an epoch that is not a number")
    error, limit = sample.get("error"), sample.get("limit")
    reason = part(error).get("message") or error or "The scorer did not pass it"
    if limit and not error:
        reason = f"It reached its {part(limit).get('type') or limit} limit"
    calls = amount(sample.get("model_calls"))
    identity = f"{sample.get('uuid') or execution}/{name}/{epoch}"
    return Result(
        identity,
        f"{task}/{name}",
        Status.ERROR if error else verdict,
        trial=epoch,
        execution_id=identity,
        input_id=str(sample.get("input_digest") or ""),
        reason=brief(reason),
        seconds=amount(sample.get("total_time")),
        started=str(sample.get("started_at") or ""),
        model_calls=None if calls is None else int(calls),
        cached=sample.get("is_cached") is True and not error,
        retries=len(items(sample, "error_retries")) or int(amount(sample.get("retries")) or 0),
    )


def _warnings(log: dict[str, Any], samples: list[dict[str, Any]]) -> list[str]:
    notes = []
    if (status := log.get("status")) != "success":
        notes.append(f"The run did not finish: its status is {brief(status) or 'not given'}.")
    edited = sum(
        any(part(score).get("history") for score in part(sample, "scores").values())
        for sample in samples
    )
    if edited:
        notes.append(f"The score of {count(edited, 'record')} was edited after the run.")
    if invalidated := sum(bool(sample.get("invalidation")) for sample in samples):
        notes.append(
            f"{count(invalidated, 'record')} marked as invalid in Inspect still count here. "
            "Exclude them with a name and a reason."
        )
    return notes
