"""Finding bundles, campaigns and runs anywhere in a folder or archive."""

import re

from workbench.base.limits import MAX_RUNS, TOO_MANY_RUNS, OverLimit
from workbench.base.progress import Progress
from workbench.readers.flow.bundle import read_bundle
from workbench.readers.flow.campaign import Campaign, read_campaigns, take_campaign_files
from workbench.readers.flow.landmarks import locate_problems
from workbench.readers.flow.listed import check_screenshots, is_screenshot
from workbench.readers.flow.run import RunReader, case_ids_by_hash, files_of_trial, has_run_seal
from workbench.readers.source import Source, folder_of, name_of
from workbench.storage.file_tree import UnreadableFile

_CHECKPOINT = re.compile(r"(?<![^/])checkpoints/(?:step_\d+_[^/]*|_manifest)\.json$")
_TRIALS_RUN = re.compile(r"(?:^|/)trial-\d+/run/")


def read_flow(source: Source, progress: Progress, report_name: str = "report.json") -> None:
    """Read every bundle, campaign and run in the source. `report_name` is for a renamed one."""
    run_folders = _run_folders(source, report_name)
    if len(source.reading.runs) + len(run_folders) > MAX_RUNS:
        raise OverLimit(f"{source.shown('')}: {TOO_MANY_RUNS}.")
    trial_files = [path for folder in run_folders for path in files_of_trial(source, folder)]
    # A campaign's lists ask for the hashes of all but the screenshots before any run is read.
    trial_files.sort(key=is_screenshot)
    with source.tree.hashing_ahead(trial_files, progress, source.reading.hashing):
        _read(source, run_folders, progress, report_name)


def _read(source: Source, run_folders: list[str], progress: Progress, report_name: str) -> None:
    progress.report("Checking hashes and signatures")
    bundles = [read for folder in _bundle_folders(source) if (read := read_bundle(source, folder))]
    campaigns = read_campaigns(source, bundles)
    for campaign in campaigns:
        _add_runtime(campaign)
    source.reading.bundles += [read.bundle for read in bundles]

    case_ids = case_ids_by_hash(source.reading.bundles)
    for folder in progress.track("Reading runs", run_folders):
        own = next((c for c in campaigns if folder.startswith(c.folder)), None)
        RunReader(source, folder, own, report_name, case_ids).read()
    check_screenshots(source)
    for campaign in campaigns:
        take_campaign_files(source, campaign)
    locate_problems(source)


def _bundle_folders(source: Source) -> list[str]:
    traces = [f for f in source.folders_holding("manifest.json") if source.under(f + "templates/")]
    folders = source.folders_holding("workflow.json", "workflow.json.enc")
    return list(dict.fromkeys([*folders, *traces]))


def _add_runtime(campaign: Campaign) -> None:
    if campaign.bundle and campaign.runtime:
        bundle = campaign.bundle.bundle
        setting = bundle.setting.model_copy(update={"environment": campaign.runtime})
        campaign.bundle.bundle = bundle.model_copy(update={"setting": setting})


def _run_folders(source: Source, report_name: str) -> list[str]:
    folders = {
        folder
        for folder in source.folders_holding(report_name, report_name + ".enc")
        if not _is_campaign_verdict(source, folder, report_name)
    }
    folders |= {folder_of(path) for path in source.tree.refused if name_of(path) == report_name}
    # A run whose report is gone still shows, except in the engine's informational second pass.
    traces = source.folders_holding("pending_escalation.json")
    sealed = (f for f in source.folders_holding("seal.json") if f not in folders)
    traces += [folder for folder in sealed if has_run_seal(source, folder)]
    traces += [f for f in source.folders_holding("REPORT.md") if source.under(f + "steps/")]
    # A run that was killed leaves only what its first steps wrote.
    traces += source.folders_holding(".durable_run.claim")
    for path in source.under(""):
        if found := _TRIALS_RUN.search(path):
            traces.append(path[: found.end()])
        elif found := _CHECKPOINT.search(path):
            traces.append(path[: found.start()])
    traces += [
        folder + "run/"
        for folder in source.folders_holding("oracle.json", "case-input.json")
        if name_of(folder).startswith("trial-") and not {folder, folder + "run/"} & folders
    ]
    folders |= {folder for folder in set(traces) if "pixels-only" not in folder.split("/")}
    return sorted(folders)


def _is_campaign_verdict(source: Source, folder: str, report_name: str) -> bool:
    """Whether this report.json is the engine's verdict on a whole campaign, and not a run."""
    if name_of(folder) != "qualification" or folder + report_name not in source.tree:
        return False
    try:
        data = source.json(folder + report_name)
    except UnreadableFile:
        return True
    return not (isinstance(data, dict) and "results" in data)
