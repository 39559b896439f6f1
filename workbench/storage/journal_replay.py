"""Bringing a `project.json` that is older than the journal up to date with it."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from workbench.model.history import Terms
from workbench.model.journal import Entry, Event
from workbench.model.keys import Key, Remove, changed
from workbench.model.project.method_settings import MethodSettings
from workbench.model.project.project import Project

STATED_EVENTS = (Event.ROUND, Event.PLAN, Event.RULING, Event.SIGN_OFF, Event.ACCEPTANCE)
_Changes = Iterator[tuple[Key, Any]]


def replayed(project: Project, entries: Iterable[Entry]) -> Project:
    """Apply the entries to the project. The sign-off goes, as a lost edit may have voided it."""
    for entry in entries:
        project = changed(project, dict(_changes(project, entry)))
    return project.model_copy(update={"sign_off": None})


def _changes(project: Project, entry: Entry) -> _Changes:
    if entry.event is Event.PLAN:
        yield from _terms(Terms.model_validate(entry.get("terms")))
    elif entry.event is Event.ACCEPTANCE:
        yield ("acceptances", str(len(project.acceptances))), entry.get("acceptance")
    elif entry.event is Event.RULING:
        for name, ruled in (entry.detail or {}).items():
            if name not in ("by", "nonce") and not name.startswith("replaced_"):
                yield from _rulings(project, name, ruled)


def _terms(terms: Terms) -> _Changes:
    sections = terms.model_dump()
    yield ("plan",), sections.pop("plan")
    yield ("economics", "thresholds"), sections.pop("thresholds")
    for method, fields in sections.items():
        yield from (((method, name), value) for name, value in fields.items())


def _rulings(project: Project, name: str, ruled: Any) -> _Changes:
    if name == "bundle":
        yield ("workflow", "bundle"), ruled
    elif "." in name:
        method, field = name.split(".")
        yield (method, field), _method_ruling(getattr(project, method), field, ruled)
    else:
        yield from (((name, key), Remove if new is None else new) for key, new in ruled.items())


def _method_ruling(settings: MethodSettings, field: str, ruled: Any) -> Any:
    if field in settings.whole_rulings():
        return ruled
    earlier: Mapping[Any, Any] = settings.rulings_by_entry()[field]
    merged = {key: record.dump_non_defaults() for key, record in earlier.items()} | ruled
    entries = {key: stated for key, stated in merged.items() if stated is not None}
    return list(entries.values()) if isinstance(getattr(settings, field), tuple) else entries
