"""The lists that a campaign or a public pack keeps of its own files and trials."""

from dataclasses import dataclass, field

from workbench.model.evidence.batch import FileRole
from workbench.model.evidence.problem import ProblemKind
from workbench.readers.flow import raw
from workbench.readers.flow.bundle import ReadBundle
from workbench.readers.flow.listed import check_file, check_list
from workbench.readers.source import Source, folder_of, name_of
from workbench.storage.file_tree import UnreadableFile

_RECORDS = (
    "campaign-summary.json",
    "QUALIFICATION.md",
    "qualification/result.json",
    "qualification/report.json",
    "qualification/project.json",
    "manifest.json",
    "manifest.sha256",
    "artifacts/qualification/report.json",
    "artifacts/qualification/project.json",
)


@dataclass
class Campaign:
    folder: str
    bundle: ReadBundle | None
    trials: dict[str, raw.TrialOutcome] = field(default_factory=dict)
    """What the campaign's result says of each report, by the report's hash."""
    listed: list[str] = field(default_factory=list)
    runtime: str = ""

    @property
    def contract(self) -> str:
        return self.bundle.bundle.contract if self.bundle else ""


def read_campaigns(source: Source, bundles: list[ReadBundle]) -> list[Campaign]:
    """Find and check the campaigns, innermost first: the first to contain a run is its own."""
    folders = {
        *source.folders_holding("campaign-summary.json", "manifest.sha256"),
        *(
            folder_of(folder)
            for folder in source.folders_holding("result.json")
            if name_of(folder) == "qualification"
        ),
        *(
            read.home
            for read in bundles
            if source.under(read.home + "cases/") or source.under(read.home + "artifacts/cases/")
        ),
    }
    campaigns = []
    for folder in sorted(folders, key=lambda name: (-len(name), name)):
        campaign = Campaign(folder, next((b for b in bundles if b.home == folder), None))
        for check in (_check_pack_manifest, _check_result, _check_summary):
            try:
                check(source, campaign)
            except UnreadableFile as error:
                source.problem(
                    ProblemKind.UNREADABLE_FILE, error.path, error.cause, contract=campaign.contract
                )
        campaigns.append(campaign)
    return campaigns


def take_campaign_files(source: Source, campaign: Campaign) -> None:
    """Mark the campaign's own files for copying into the project."""
    owner = campaign.bundle.bundle.digest if campaign.bundle else ""
    for name in _RECORDS:
        source.take(campaign.folder + name, FileRole.CAMPAIGN_RECORD, owner, name)
    for path in campaign.listed:
        source.take(path, FileRole.OTHER, owner, path.removeprefix(campaign.folder))


def _check_pack_manifest(source: Source, campaign: Campaign) -> None:
    folder, contract = campaign.folder, campaign.contract
    path, sum_path = folder + "manifest.json", folder + "manifest.sha256"
    if not source.under(folder + "artifacts/"):
        return
    if sum_path in source.tree:
        words = source.tree.read(sum_path).decode("utf-8-sig", errors="replace").split()
        if not words:
            raise UnreadableFile(sum_path, "it is empty")
        check_file(source, path, words[0], "manifest.sha256", contract)
    elif path in source.tree:
        cause = "the pack's hash of its own manifest is missing"
        source.problem(ProblemKind.MISSING_SIDE_FILE, sum_path, cause, contract=contract)
    if path not in source.tree:
        return
    manifest = raw.read_as(raw.PackManifest, source.json(path), path)
    files = [(source.tree.spelled(folder, file.path), file.sha256) for file in manifest.files]
    check_list(source, files, path, "the pack's manifest", contract)
    campaign.listed = [path for path, _ in files]
    runtime = manifest.provenance.runtime
    browser = f"{runtime.browser} {runtime.browser_version}".strip()
    campaign.runtime = " on ".join(filter(None, (browser, runtime.platform)))


def _check_result(source: Source, campaign: Campaign) -> None:
    path = campaign.folder + "qualification/result.json"
    if path in source.tree:
        for trial in raw.read_as(raw.CampaignResult, source.json(path), path).cases:
            campaign.trials[trial.receipt_sha256] = trial
            _check_trial(source, campaign, trial, "the campaign's result")


def _check_summary(source: Source, campaign: Campaign) -> None:
    """Check that each trial in the campaign's summary is there."""
    # A refused campaign signs nothing, so its summary alone may show that a trial is gone.
    path = campaign.folder + "campaign-summary.json"
    if path in source.tree:
        for trial in raw.read_as(raw.CampaignResult, {"cases": source.json(path)}, path).cases:
            _check_trial(source, campaign, trial, "the campaign's summary")


def _check_trial(source: Source, campaign: Campaign, trial: raw.TrialOutcome, lister: str) -> None:
    if trial.case_id and trial.trial is not None:
        folder = f"{campaign.folder}cases/{trial.case_id}/trial-{trial.trial:02}/"
        report = folder + "run/report.json"
        check_file(source, report, trial.receipt_sha256, lister, campaign.contract)
        if report in source.tree:
            check_file(source, folder + "oracle.json", "", lister, campaign.contract)
