"""Turns `status --json` into lines of results, each a subject and a value, with no wording."""

from itertools import groupby

_WORDING = {"title", "message", "action", "note", "text"}
_OF_A_RUN = "standing link reported outcome judgement over_halt wrote stop_cause effects record"


def lines_of(status):
    findings = status["findings"]
    pairs = [("recommendation", status["computed_recommendation"])]
    if not status["draft"]:
        pairs.append(("signed", status["recommendation"]))
    pairs += [(f"finding {f['code']}", _finding(f)) for f in findings]
    if len(findings) > 1:
        pairs.append(("order", " ".join(finding["code"] for finding in findings)))
    pairs += [(f"condition {c['key']}", _fields(c, "key")) for c in status["conditions"]]
    pairs += [(f"metric {name}", _metric(metric)) for name, metric in status["metrics"].items()]
    for part, noun in (("steps", "step"), ("cases", "case"), ("fault_classes", "fault class")):
        pairs += [(f"{noun} {entry['id']}", _fields(entry, "id")) for entry in status[part]]
    pairs += _runs(status["runs"])
    pairs += [("trigger", fired["trigger"]) for fired in status.get("triggers", [])]
    pairs += _changes(status.get("changes", {}))
    return _numbered(pairs)


def _numbered(pairs):
    """A subject that comes again gets a number."""
    lines = {}
    for subject, value in pairs:
        key, number = subject, 1
        while key in lines:
            number += 1
            key = f"{subject} #{number}"
        lines[key] = value
    return lines


def _shown(value):
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        # The last digits differ between processors. Adding zero drops the sign of -0.0.
        return f"{round(value, 8) + 0.0:.10g}"
    if isinstance(value, list):
        return ",".join(map(_shown, value))
    return str(value)


def _fields(entry, *without):
    kept = sorted(entry.keys() - _WORDING - set(without))
    shown = (f"{name}={_shown(entry[name])}" for name in kept if entry[name] not in (None, "", []))
    return " ".join(shown) or "blank"


def _finding(finding):
    return " ".join([finding["severity"], f"({finding['topic']})", *finding["evidence"]])


def _metric(metric):
    parts = [] if metric["state"] == "measured" else [metric["state"]]
    if metric["value"] is not None:
        parts.append(_shown(metric["value"]))
    if (metric["numerator"], metric["denominator"]) != (None, None):
        parts.append(f"({_shown(metric['numerator'])} of {_shown(metric['denominator'])})")
    if (metric["low"], metric["high"]) != (None, None):
        parts.append(f"[{_shown(metric['low'])}, {_shown(metric['high'])}]")
    if metric.get("rating") is not None:
        parts.append(f"rating {metric['rating']}")
    return " ".join(parts) or "measured"


def _runs(runs):
    """Neighbours that were judged alike share a line."""

    def judged(run):
        return _fields({name: run[name] for name in ("case", *_OF_A_RUN.split())})

    for value, alike in groupby(runs, judged):
        first, *others = (run["id"] for run in alike)
        yield (f"runs {first} to {others[-1]}" if others else f"run {first}"), value


def _changes(changes):
    """How the round compares with the one before."""
    for fired in changes.get("triggers", []):
        yield "since last round, trigger", fired["trigger"]
    for term in changes.get("plan", []):
        yield "since last round, term", "relaxed" if term["relaxed"] else "not relaxed"
    names = {"steps": "id", "cases": "id", "blockers": "code", "conditions": "code"}
    for part, name in names.items():
        for entry in changes.get(part, []):
            yield f"since last round, {part[:-1]} {entry[name]}", entry["status"]
    for name, entry in changes.get("metrics", {}).items():
        yield f"since last round, metric {name}", _fields(entry, "old", "new")
