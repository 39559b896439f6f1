"""Collecting an added method's results from the system under test.

Each reply is kept in the project as it arrives. A set is imported once it is whole, as ordinary
tables, with the raw requests and replies beside them.
"""

import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cached_property
from typing import Any

from pydantic import BaseModel

from workbench.actions.importing.import_plan import (
    ImportPlan,
    commit_import,
    plan_import,
    store_files,
)
from workbench.actions.importing.tables.versions import NOTHING
from workbench.actions.running.work import Work, WorkStep
from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.base.formatting import count, listing
from workbench.base.jsonio import digest_of
from workbench.base.progress import Progress
from workbench.methods import REGISTRY
from workbench.model.evidence.batch import FileRole, StoredFile
from workbench.model.project.running import Reach, Target
from workbench.readers.source import Source
from workbench.rules.finding import Topic
from workbench.runner.calls import Call, Caller, target_lines
from workbench.runner.consent import Disclosure, DisclosurePart
from workbench.runner.presets import target_with_preset
from workbench.runner.replies import Malformed, MappedReply
from workbench.runner.results import Collector, Item, Observation
from workbench.runner.spool import Spool
from workbench.runner.waiting import pause
from workbench.storage.file_tree import FolderTree

RAW = "exchanges.ndjson"
_FAILURES_TO_STOP = 3
_PACE = {"timeout_s", "pause_s", "rate_limit_on"}
"""Settings that may change in the middle of a set."""


COLLECTORS: dict[str, Collector] = {
    plugin.name: plugin.load("collect").COLLECTOR for plugin in REGISTRY if plugin.collects
}


def target_of(session: Session, collector: Collector) -> Target:
    target: Target = getattr(session.project.running, collector.key)
    return target


def planned_subjects(session: Session) -> list[Collector]:
    return [each for each in COLLECTORS.values() if target_of(session, each).via is not Reach.NONE]


def held_results(session: Session, collector: Collector) -> set[tuple[str, str, str]]:
    """The kind, set and id of each result that the project has."""
    return {
        (kind.name, result_set, own_id)
        for kind in collector.kinds
        for table in session.evidence.current_tables(kind.name)
        for result_set, own_id in table.rows(*kind.key)
    }


def start_new_set(session: Session, collector: Collector, name: str) -> None:
    name = name.strip()
    if any(name == held for _, held, _ in held_results(session, collector)):
        raise Refusal(f"There is a set of results called {name} already.")
    session.edit("Start a new set of results", {("running", collector.key, "result_set"): name})


class Exchange(BaseModel):
    kind: str
    result_set: str
    id: str
    setting: str
    """A digest of the target, so that no set mixes the replies of two."""
    asked: str
    """A digest of the vector or question."""
    call: Call
    stamp_call: Call | None
    row: dict[str, Any]


def _asked(item: Item) -> str:
    return digest_of([item.kind.name, item.asking.values, item.known])


Named = Sequence[tuple[Exchange, str]]
"""Replies, each with the set that it goes into."""


class KeptReplies:
    """The replies that have arrived and are not imported yet."""

    def __init__(self, session: Session, collector: Collector) -> None:
        self._session, self._collector = session, collector
        self._spool = Spool.of(session.folder.path, collector.key)
        self.every = [self._spool.load(name, Exchange) for name in self._spool.names("*.json")]

    def add(self, exchange: Exchange) -> None:
        # The digest keeps a name from being used twice, should a file have gone missing.
        self._spool.save(f"{len(self.every):07}-{_mark(exchange)}.json", exchange)
        self.every.append(exchange)

    def as_unfinished(self, exchanges: Sequence[Exchange]) -> Named:
        """Put replies in unfinished sets.

        Each attempt has a name of its own, or a second reply to a question would be lost.
        """
        held = held_results(self._session, self._collector)
        new = [e for e in exchanges if (e.kind, e.result_set, e.id) not in held]
        first = {exchange.setting: exchange for exchange in reversed(new)}
        return [(e, f"{e.result_set} (unfinished {_mark(first[e.setting])})") for e in new]

    def _rows(self, named: Named) -> dict[str, list[dict[str, Any]]]:
        held = held_results(self._session, self._collector)
        tables: dict[str, list[dict[str, Any]]] = {}
        for exchange, name in named:
            if (exchange.kind, name, exchange.id) not in held:
                held.add((exchange.kind, name, exchange.id))
                tables.setdefault(exchange.kind, []).append(exchange.row | {"result_set": name})
        return tables

    def importing(self, unfinished: Named, whole: Sequence[Exchange]) -> WorkStep:
        session = self._session
        tables = self._rows([*unfinished, *((each, each.result_set) for each in whole)])
        plans: list[ImportPlan] = []

        def perform(progress: Progress) -> None:
            if not tables:
                return  # A crash came between the import and clearing its replies away.
            for kind, rows in tables.items():
                self._spool.write(f"{kind}.jsonl", _json_lines(rows))
            raw = (e.model_dump_json(exclude={"row"}) + "\n" for e in self.every)
            self._spool.write(RAW, "".join(raw).encode())
            paths = [self._spool.path / f"{kind}.jsonl" for kind in tables]
            with plan_import(session, paths, progress, replaces=NOTHING) as plan:
                self._add_raw(plan)
                store_files(session, plan, progress)
            plans.append(plan)

        def record() -> str:
            for plan in plans:
                commit_import(session, plan)
            self._spool.discard()
            rows = [row for table in tables.values() for row in table]
            failures = count(sum(bool(row.get("failure")) for row in rows), "operational failure")
            return f"Imported {count(len(rows), 'result')}, with {failures}."

        return WorkStep("Importing the results", perform, record)

    def _add_raw(self, plan: ImportPlan) -> None:
        tree = FolderTree(self._spool.path, only=RAW.__eq__)
        plan.reading.trees.append(tree)
        label = f"{self._collector.key}-{len(self._session.evidence.imports) + 1}"
        Source(tree, plan.reading, label).take(RAW, FileRole.OTHER)
        taken = plan.reading.files[-1]
        plan.merged.files.append(StoredFile(path=taken.path, sha256=taken.sha256, size=taken.size))


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).split())


def _mark(exchange: Exchange) -> str:
    return digest_of(exchange.model_dump(mode="json"))[:8]


class CollectWork(Work):
    def __init__(self, session: Session, collector: Collector) -> None:
        super().__init__(session)
        self.title, self._collector = Topic(collector.key).label, collector
        self._target = target = target_with_preset(target_of(session, collector))
        self._items = collector.items(session.assessment.facts, target)
        lines = target_lines(target, session.folder.path, [item.asking for item in self._items])
        _refuse_unless_mapped(target)
        self._set = " ".join(target.result_set.split())
        if not self._set:
            raise Refusal("The set of results needs a name.")
        self._setting = digest_of(target.model_dump(mode="json", exclude=_PACE))
        # What is asked can reach a command line, so it is part of what is agreed.
        asked = digest_of([item.asking.values for item in self._items])
        lines.append(("Asking", f"{count(len(self._items), collector.noun)}, digest {asked[:24]}"))
        part = DisclosurePart("The system under test", tuple(lines))
        self.disclosure = Disclosure(session.folder.path, collector.key, (part,))

        self._replies = KeptReplies(session, collector)
        self._kept = self._replies.every
        self._current = set(map(_asked, self._items))
        self._refuse_if_reworded()
        done = held_results(session, collector)
        self._adds_to_a_set = any(name == self._set for _, name, _ in done)
        done |= {(e.kind, self._set, e.id) for e in self._kept if self._is_current(e)}
        self._left = [i for i in self._items if (i.kind.name, self._set, i.asking.id) not in done]
        self.total = len(self._left) + bool(self._left or self._kept)
        if self._left and self._adds_to_a_set:
            self.total += 1
        self._stamp_call: Call | None = None
        self._stamp: datetime | None = None

    def _refuse_if_reworded(self) -> None:
        """A set holds one reply for each id, so a reply to the old text would pass for the new."""
        asked = {
            (kind.name, own_id): text
            for kind in self._collector.kinds
            for table in self.session.evidence.current_tables(kind.name)
            for name, own_id, text in table.rows(*kind.key, self._collector.text_column)
            if name == self._set and text
        }
        reworded = [
            item.asking.id
            for item in self._items
            if (text := asked.get((item.kind.name, item.asking.id)))
            and _plain(text) != _plain(item.known[self._collector.text_column])
        ]
        if reworded:
            raise Refusal(
                f"The set ‘{self._set}’ holds replies to another text of {listing(reworded)}. "
                "Start a new set to ask again."
            )

    def _refuse_if_of_another_target(self, progress: Progress) -> None:
        folder = self.session.folder
        logs = re.compile(rf"{self._collector.key}-\d+/{re.escape(RAW)}")
        for file in (file for file in folder.files() if logs.fullmatch(file.path)):
            progress.check()
            exchanges = map(json.loads, folder.store.read(file.sha256).splitlines())
            # A log may begin with the unfinished replies of a target that was then changed.
            settings = [each["setting"] for each in exchanges if each["result_set"] == self._set]
            if settings and self._setting not in settings:
                raise Refusal(
                    f"The set ‘{self._set}’ holds replies from the target as it was before. "
                    "Start a new set, or put the target back."
                )

    def _is_current(self, exchange: Exchange) -> bool:
        return exchange.setting == self._setting and exchange.asked in self._current

    @property
    def summary(self) -> str:
        noun = self._collector.noun
        if not self.total:
            whole = f"The set ‘{self._set}’ is whole. Start a new set to ask again."
            return whole if self._items else f"There is no {noun} to ask yet."
        left = f"{count(len(self._left), noun)} to ask for the set ‘{self._set}’"
        if not self._kept:
            return f"{left}."
        return f"{left}, and {count(len(self._kept), 'reply', 'replies')} not imported yet."

    @cached_property
    def _caller(self) -> Caller:
        caller = Caller(self._target, self.session.folder.path)
        caller.secrets.refuse_if_in(self._target.model_dump_json())
        return caller

    def _steps(self) -> Iterator[WorkStep]:
        if self._left and self._adds_to_a_set:
            yield WorkStep("Checking the set", self._refuse_if_of_another_target, lambda: "")
        is_first_try = not any(map(self._is_current, self._kept))
        for number, item in enumerate(self._left):
            latest = [exchange.row for exchange in self._kept[-number:]]
            is_early = is_first_try and number == _FAILURES_TO_STOP
            if is_early and all(row.get("failure") for row in latest):
                self.problems.append(
                    f"The first {number} calls failed, so the rest were not made. "
                    f"{latest[-1]['failure_detail']} Mend the target, or run again to go on and "
                    "have the failures count."
                )
                return
            yield self._asking(item)
        if self._kept:
            self.problems += self._unproven_credentials()
            yield self._importing()

    def _unproven_credentials(self) -> Iterator[str]:
        calls = [exchange.call for exchange in self._kept if self._is_current(exchange)]
        for identity in filter(self._target.identities.get, self._target.identities):
            own = [call for call in calls if call.identity == identity]
            if own and all(call.is_forbidden for call in own):
                yield (
                    f"Every call as {identity} got a 403, as a mistyped or expired credential "
                    "might, so its cases do not count. Give it a case that should be allowed."
                )

    def _asking(self, item: Item) -> WorkStep:
        def perform(progress: Progress) -> None:
            if self._target.stamp_url and self._stamp_call is None:
                self._read_stamp(progress)
            pause(self._target.pause_s, progress)
            call = self._caller.ask(item.asking, progress)
            row = item.row(Observation(call, self._target, self._stamp))
            exchange = Exchange(
                kind=item.kind.name,
                result_set=self._set,
                id=item.asking.id,
                setting=self._setting,
                asked=_asked(item),
                call=call,
                stamp_call=self._stamp_call,
                row=self._caller.secrets.clean_json(row),
            )
            self._replies.add(exchange)

        def record() -> str:
            detail = self._kept[-1].row.get("failure_detail")
            return f"{item.asking.id}: operational failure. {detail}" if detail else ""

        return WorkStep(f"Asking {item.asking.id}", perform, record)

    def _read_stamp(self, progress: Progress) -> None:
        self._stamp_call = call = self._caller.stamp(progress)
        cause = call.detail or "The reply has no stamp."
        try:
            if not call.failure:
                self._stamp = MappedReply(call.reply, self._target).moment("built_at")
        except Malformed as error:
            cause = f"The reply {error}."
        if self._stamp is None:
            self.problems.append(f"The build stamp was not read, so it is not measured. {cause}")

    def _importing(self) -> WorkStep:
        """Make the import step. Replies from before a change of target or question are apart."""
        earlier = [exchange for exchange in self._kept if not self._is_current(exchange)]
        # A mistyped address says nothing about the system.
        answered = {exchange.setting for exchange in earlier if not exchange.row.get("failure")}
        unfinished = self._replies.as_unfinished([e for e in earlier if e.setting in answered])
        return self._replies.importing(unfinished, list(filter(self._is_current, self._kept)))


def _refuse_unless_mapped(target: Target) -> None:
    reply = target.reply
    if not reply.answer:
        raise Refusal("Say where a reply has its answer, as a path such as result.text.")
    if not (reply.refused or reply.refusal_message or target.refusal_phrases):
        raise Refusal("Say how a refusal is known: by a field of the reply, or by its first words.")
    if target.stamp_url and not reply.built_at:
        raise Refusal("Say where the reply from the stamp's address has the build stamp.")


def _json_lines(rows: list[dict[str, Any]]) -> bytes:
    columns = dict.fromkeys(name for row in rows for name in row)
    return "".join(json.dumps(columns | row) + "\n" for row in rows).encode()
