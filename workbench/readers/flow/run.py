"""A run folder, with the trial folder around it where there is one."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import filterfalse
from typing import Any

from workbench.base.files import sha256_bytes
from workbench.base.jsonio import digest_of
from workbench.model.evidence.batch import FileRole
from workbench.model.evidence.bundle import Bundle
from workbench.model.evidence.problem import ProblemKind
from workbench.model.evidence.run import CheckSource, RecordCheck, Run
from workbench.model.evidence.vocabulary import CLAIMS_SUCCESS, Expected, Found
from workbench.readers.flow import digests, raw, terms
from workbench.readers.flow.campaign import Campaign
from workbench.readers.flow.listed import check_file
from workbench.readers.flow.oracle import found_by, is_understood
from workbench.readers.flow.report import to_run
from workbench.readers.source import Source, folder_of, is_key_file, name_of
from workbench.storage.file_tree import UnreadableFile

_RECORDS = ("REPORT.md", "seal.json", "oracle.json", "outcome.json")
_TRIAL_RECORDS = ("oracle.json", "outcome.json", "case-input.json", "fault-receipt.json")
_SIDE_FILES = ("pending_escalation.json", "attended_capability.json", "checkpoints", "heals")
RUN_ENTRIES = ("report.json", "steps", *_RECORDS, *_SIDE_FILES)

_ENCRYPTED = (
    "the run is encrypted, because its bundle is, and the workbench never holds that key. "
    "Run the case again from the unencrypted bundle, and import that run"
)
_USUAL_CASE_IDS = ["representative", *(f"fault-{k.replace('_', '-')}" for k in terms.CASE_KINDS)]


def has_run_seal(source: Source, folder: str) -> bool:
    """Whether the folder's seal is a run's. One that cannot be read may be, so it counts."""
    if folder + "seal.json" not in source.tree:
        return False
    try:
        seal = source.json(folder + "seal.json")
    except UnreadableFile:
        return True
    return not isinstance(seal, dict) or seal.get("subject_kind") in (None, "run-report")


def _trial_folder(folder: str) -> str:
    return folder_of(folder) if name_of(folder) == "run" else folder


def files_of_trial(source: Source, folder: str) -> Iterator[str]:
    """List the files that reading the run will hash, apart from rarer side files."""
    yield from (path for path in source.under(folder + "steps/") if path.endswith(".png"))
    yield from filterfalse(is_key_file, source.under(folder + "heals/"))
    beside = (_trial_folder(folder) + name for name in _TRIAL_RECORDS)
    inside = (folder + name for name in ("report.json", *_RECORDS))
    yield from filter(source.tree.__contains__, (*inside, *beside))


def case_ids_by_hash(bundles: Iterable[Bundle]) -> dict[str, str]:
    """Map hashes to the likely case ids, since a report names its case only by a hash."""
    declared = [case.id for bundle in bundles for case in bundle.cases]
    return {sha256_bytes(name.encode()): name for name in (*declared, *_USUAL_CASE_IDS)}


class RunReader:
    def __init__(
        self,
        source: Source,
        folder: str,
        campaign: Campaign | None,
        name: str,
        case_ids: Mapping[str, str],
    ) -> None:
        self._case_ids = case_ids
        self._source = source
        self._folder = folder
        self._campaign = campaign
        self._contract = campaign.contract if campaign else ""
        self._path = folder + name
        self._trial = _trial_folder(folder)
        self._id = source.reading.next_run_id()

    def read(self) -> None:
        source = self._source
        outcome = self._side_file(raw.TrialOutcome, "outcome.json") or raw.TrialOutcome()
        if outcome.report_sha256:
            check_file(source, self._path, outcome.report_sha256, "outcome.json", self._contract)
        self._check_seal()
        try:
            report = self._report()
            run = to_run(report, self._path, source.sha256(self._path), self._image_hash)
        except UnreadableFile as error:
            self._give_up(error, outcome)
            return
        if run.key == run.report_sha256:
            # With no id of its own, it is known by what it says, however that was saved.
            run = replace(run, key=digest_of(source.json(self._path)))
        if self._campaign and not outcome.case_id:
            outcome = self._campaign.trials.get(run.report_sha256, outcome)
        self._check_fault_receipts(report)
        run = replace(run, **self._placing(report, outcome))
        source.reading.runs.append(run)
        self._add_check(run, outcome)
        self._take_files()

    def _give_up(self, error: UnreadableFile, outcome: raw.TrialOutcome) -> None:
        source = self._source
        source.take(self._path, FileRole.OTHER)
        if source.has_problem(ProblemKind.MISSING_FILE, self._path):
            return
        self._problem(ProblemKind.UNREADABLE_RUN, error.path, error.cause)
        oracle = self._side_file(raw.Oracle, "oracle.json") or raw.Oracle()
        if oracle.silent_incorrect_success or outcome.silent_incorrect_success:
            # Setting the run aside would be a way to exclude what cannot be excluded.
            cause = "its oracle records a silent incorrect success, and it cannot be read"
            self._problem(ProblemKind.MISSING_FILE, self._path, cause)

    def _report(self) -> raw.Report:
        tree = self._source.tree
        if self._path in tree:
            return raw.read_as(raw.Report, self._source.json(self._path), self._path)
        if self._path + ".enc" in tree:
            raise UnreadableFile(self._path + ".enc", _ENCRYPTED)
        cause = tree.refused.get(self._path, "the run's folder is here, but this report is not")
        raise UnreadableFile(self._path, cause)

    def _problem(self, kind: ProblemKind, path: str, cause: str) -> None:
        self._source.problem(kind, path, cause, contract=self._contract)

    def _image_hash(self, name: str) -> str:
        path = self._source.tree.spelled(self._folder, name)
        return self._source.sha256(path) if path.startswith(self._folder + "steps/") else ""

    def _side_file(self, model: type[raw.R], name: str) -> raw.R | None:
        source, path = self._source, self._trial + name
        if path in source.tree.refused:
            self._problem(ProblemKind.UNREADABLE_FILE, path, source.tree.refused[path])
        if path not in source.tree or source.has_problem(ProblemKind.CHANGED_HASH, path):
            return None
        try:
            return raw.read_as(model, source.json(path), path)
        except UnreadableFile as error:
            self._problem(ProblemKind.UNREADABLE_FILE, path, error.cause)
            return None

    def _check_seal(self) -> None:
        source, path = self._source, self._folder + "seal.json"
        if not has_run_seal(source, self._folder):
            return
        try:
            data = source.json(path)
            seal = raw.read_as(raw.Seal, data, path)
        except UnreadableFile as error:
            self._problem(ProblemKind.BAD_SIGNATURE, path, error.cause)
            return
        if digests.signature_holds(data, "signature", seal.public_key, digests.SEAL_PREFIX):
            check_file(source, self._path, seal.subject_sha256, "its seal", self._contract)
        else:
            self._problem(ProblemKind.BAD_SIGNATURE, path, "the seal's signature does not hold")

    def _check_fault_receipts(self, report: raw.Report) -> None:
        bundle = self._campaign.bundle if self._campaign else None
        keys = bundle.fault_driver_keys if bundle else {}
        for receipt in report.qualification_fault_mutations:
            # Another campaign's key is unknown here, which is no sign of a change.
            known = str(receipt.get("attestation_key_id")) in keys
            if known and not digests.attestation_holds(receipt, keys):
                cause = "the signature on its fault receipt does not hold"
                self._problem(ProblemKind.BAD_SIGNATURE, self._path, cause)

    def _placing(self, report: raw.Report, outcome: raw.TrialOutcome) -> dict[str, Any]:
        source = self._source
        parts = [*source.above, *self._trial.split("/")[:-1]]
        folder_case = _case_in(parts)
        case_id = self._case_in_report(report, outcome.case_id or folder_case)
        case_id = case_id or outcome.case_id or folder_case
        kind = report.governed_qualification_case_kind or outcome.fault_class or _kind_of(case_id)
        by_kind = Expected.VERIFIED if kind == "representative" else None
        damage = (ProblemKind.CHANGED_HASH, ProblemKind.BAD_SIGNATURE)
        return {
            "id": self._id,
            "path": source.shown(self._trial),
            "case_id": case_id,
            "fault_class": terms.fault_class(kind),
            "expected": terms.EXPECTED.get(outcome.expected_outcome.lower(), by_kind),
            "trial": _trial_name(parts) or (str(outcome.trial) if outcome.trial else ""),
            "listed_sha256": source.listed.get(self._path, ""),
            "damaged": any(source.has_problem(kind, self._path) for kind in damage)
            or source.has_problem(ProblemKind.BAD_SIGNATURE, self._folder + "seal.json"),
        }

    def _case_in_report(self, report: raw.Report, hint: str) -> str:
        wanted = report.governed_qualification_case_id_sha256
        if not wanted:
            return ""
        if sha256_bytes(hint.encode()) == wanted:
            return hint
        unknown = f"{report.governed_qualification_case_kind or 'case'}-{wanted[:8]}"
        return self._case_ids.get(wanted, unknown)

    def _add_check(self, run: Run, outcome: raw.TrialOutcome) -> None:
        oracle = self._side_file(raw.Oracle, "oracle.json")
        found = found_by(oracle, run.reported in CLAIMS_SUCCESS) if oracle else None
        if outcome.silent_incorrect_success or outcome.wrong_target_action:
            found = Found.WRONG
        if found:
            check = RecordCheck(run_id=run.id, found=found, source=CheckSource.ORACLE)
            self._source.reading.checks.append(check)
        elif oracle and not is_understood(oracle):
            cause = "it does not say what it saw in words that the workbench knows"
            self._problem(ProblemKind.UNREADABLE_FILE, self._trial + "oracle.json", cause)

    def _take_files(self) -> None:
        source = self._source
        source.take(self._path, FileRole.REPORT, self._id, "report.json")
        for path in source.under(self._folder):
            name = path.removeprefix(self._folder)
            if name in _RECORDS:
                source.take(path, FileRole.RUN_RECORD, self._id, name)
            elif name.startswith("steps/") and name.endswith(".png"):
                source.take(path, FileRole.SCREENSHOT, self._id, name)
            elif name.partition("/")[0] in _SIDE_FILES:
                source.take(path, FileRole.OTHER, self._id, name)
        for name in _TRIAL_RECORDS:
            source.take(self._trial + name, FileRole.RUN_RECORD, self._id, name)


def _case_in(parts: list[str]) -> str:
    """The <case> of cases/<case>/ or cases/<case>/<trial>/, and of nothing further up."""
    parts = parts[:-1] if parts[-1:] == ["run"] else parts
    for depth in (2, 3):
        if len(parts) >= depth and parts[-depth] == "cases":
            return parts[1 - depth]
    return ""


def _trial_name(parts: list[str]) -> str:
    name = next((part for part in reversed(parts[-2:]) if part.startswith("trial-")), "")
    return name.removeprefix("trial-").lstrip("0")


def _kind_of(case_id: str) -> str:
    """Tell a case's kind from the engine's own case id, for reports that name no kind."""
    kind = case_id.removeprefix("fault-").replace("-", "_")
    return kind if case_id in _USUAL_CASE_IDS else ""
