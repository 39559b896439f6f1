"""The payload of a scrubbed pack. No imported file is copied into it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

from workbench.base.errors import Refusal
from workbench.base.files import sha256_bytes
from workbench.base.progress import Progress
from workbench.decision.assessment import Assessment
from workbench.model.evidence.batch import FileRole, StoredFile
from workbench.model.journal import Entry
from workbench.model.project.scrubbing import Scrub
from workbench.pack.payload import Payload, PayloadFile, current_files, run_folder
from workbench.pack.run_files import picture_path, report_json, report_markdown
from workbench.report.edition import LeftOut
from workbench.scrub.facts import project_salt
from workbench.scrub.screenshots.pictures import burn
from workbench.scrub.text import salted
from workbench.storage.content_store import ContentStore

_WITHHELD = {
    FileRole.BUNDLE: "Withheld: a bundle cannot be scrubbed, so its digest names it",
    FileRole.SCREENSHOT: "Withheld: nobody approved this screenshot",
    FileRole.RUN_RECORD: "Withheld: what it showed is in the run's scrubbed report",
    FileRole.CAMPAIGN_RECORD: "Withheld: what it showed is in the facts",
    FileRole.ATTACHMENT: "Withheld: an attachment leaves only as an approved picture",
    FileRole.EXPECTED: "Withheld: the expected records hold the customer's data",
    FileRole.RECORDS: "Withheld: an export of the system of record holds the customer's data",
    FileRole.TABLE: "Withheld: its known columns are in the facts, scrubbed",
}
_NOT_UNDERSTOOD = "Withheld: video, checkpoints and other files stay behind"


def approved_pictures(
    scrub: Scrub, files: Sequence[StoredFile], store: ContentStore, progress: Progress
) -> dict[str, PayloadFile]:
    """The packed copy of each approved picture, by the hash of its original."""
    approved = {file.sha256: file for file in files if scrub.approves_picture(file.sha256)}

    def packed(file: StoredFile) -> PayloadFile:
        progress.check()
        try:
            content = burn(store.read(file.sha256), scrub.pictures[file.sha256].boxes)
        except Refusal as refusal:
            raise Refusal(f"{file.path}: {refusal} Withdraw its approval.") from refusal
        return PayloadFile.of(picture_path(sha256_bytes(content)), content)

    with ThreadPoolExecutor(4) as pool:
        copies = pool.map(packed, approved.values())
        return {sha256: next(copies) for sha256 in progress.track("Burning boxes in", approved)}


def scrubbed_payload(
    assessment: Assessment,
    files: Sequence[StoredFile],
    journal: Sequence[Entry],
    pictures: Mapping[str, PayloadFile],
    progress: Progress,
) -> Payload:
    """Build a scrubbed pack's payload.

    `assessment` is the scrubbed one. The files and the journal are the project's own.
    """
    entries = [entry.model_copy(update={"detail": None}) for entry in journal]
    header = ("original", "salted_sha256", "in_pack", "what_happened")
    payload = Payload(assessment, entries, originals=[header])
    payload.files += {picture.path: picture for picture in pictures.values()}.values()
    sprint = assessment.sprint
    with_reports = [trial for trial in sprint.trials if not trial.run.is_table_row]
    for trial in progress.track("Writing the run reports", with_reports):
        folder = run_folder(trial.id)
        payload.files.append(PayloadFile.of(f"{folder}/report.json", report_json(trial)))
        payload.files.append(PayloadFile.of(f"{folder}/REPORT.md", report_markdown(trial, sprint)))

    salt, numbers = project_salt(journal), Counter[str]()
    current, superseded = current_files(files)
    fates = [(file, *_fate(file, pictures)) for file in current]
    fates += [(file, "", "Withheld: a later import replaced it") for file in superseded]
    for file, path, reason in fates:
        stem = f"{file.owner}/{file.role}" if file.owner in sprint.trial_by_id else file.role.value
        numbers[stem] += 1
        left_out = LeftOut(f"{stem}-{numbers[stem]}", reason, salted(salt, file.sha256))
        payload.left_out.append(left_out)
        payload.originals.append((left_out.name, left_out.sha256, path, reason))
    return payload


def _fate(file: StoredFile, pictures: Mapping[str, PayloadFile]) -> tuple[str, str]:
    if file.sha256 in pictures:
        return pictures[file.sha256].path, "Scrubbed: approved, with its boxes burnt in"
    if file.role is FileRole.REPORT:
        return f"{run_folder(file.owner)}/report.json", "Scrubbed: rebuilt from its allowed fields"
    return "", _WITHHELD.get(file.role, _NOT_UNDERSTOOD)
