"""A bundle folder: workflow.json, its manifest and its templates."""

from dataclasses import dataclass, field
from typing import Any

from workbench.model.evidence.batch import FileRole
from workbench.model.evidence.bundle import Bundle, DeclaredCase, Parameter, Setting
from workbench.model.evidence.problem import ProblemKind
from workbench.readers.flow import digests, raw, terms
from workbench.readers.flow.listed import check_file, check_list, is_decisive
from workbench.readers.flow.steps import StepReader
from workbench.readers.source import Source, folder_of, name_of
from workbench.storage.file_tree import UnreadableFile

BUNDLE_ENTRIES = ("workflow.json", "manifest.json", "sections.json", "workflow.py", "templates")

_ENCRYPTED = (
    "the bundle is encrypted, and the workbench never holds its key. Import the bundle as it "
    "was compiled, before encryption, and runs made from that copy"
)


@dataclass
class ReadBundle:
    bundle: Bundle
    home: str
    """The campaign or pack folder that it lies in."""
    fault_driver_keys: dict[str, str] = field(default_factory=dict)


def read_bundle(source: Source, folder: str) -> ReadBundle | None:
    path = folder + "workflow.json"
    if path not in source.tree:
        if path + ".enc" in source.tree:
            source.problem(ProblemKind.UNREADABLE_BUNDLE, path + ".enc", _ENCRYPTED)
        else:
            cause = source.tree.refused.get(path, "the bundle's folder is here, but this is not")
            source.problem(ProblemKind.UNREADABLE_BUNDLE, path, cause)
        return None
    try:
        return _BundleReader(source, folder).read()
    except UnreadableFile as error:
        source.problem(ProblemKind.UNREADABLE_BUNDLE, error.path, error.cause)
        source.take(path, FileRole.OTHER)
        return None


class _BundleReader:
    def __init__(self, source: Source, folder: str) -> None:
        self._source = source
        self._folder = folder
        self._path = folder + "workflow.json"
        self._data = source.json(self._path)
        self._workflow = raw.read_as(raw.Workflow, self._data, self._path)
        self._manifest = self._workflow.manifest or self._manifest_beside() or raw.Manifest()
        self._hashes = self._manifest.file_hashes
        if not self._manifest.content_digest:
            # The oldest bundles list nothing, so their templates are hashed as found.
            templates = source.under(folder + "templates/")
            self._hashes = {path.removeprefix(folder): source.sha256(path) for path in templates}
        self._digest = digests.content_digest(self._data, self._hashes)
        self._contract = digests.contract_digest(self._data, self._hashes)
        self._home = folder_of(folder)
        if name_of(self._home) == "artifacts":
            self._home = folder_of(self._home)

    def _manifest_beside(self) -> raw.Manifest | None:
        path = self._folder + "manifest.json"
        if path not in self._source.tree:
            return None
        return raw.read_as(raw.Manifest, self._source.json(path), path)

    def read(self) -> ReadBundle:
        source, workflow = self._source, self._workflow
        qualification = workflow.qualification
        steps = StepReader(workflow, self._path, lambda name: source.sha256(self._file(name)))
        if not steps.steps():
            raise UnreadableFile(self._path, "it has no steps")
        attested = self._attested_reports()
        self._check_digest()
        self._check_manifest_copy()
        for name, wanted in self._hashes.items():
            check_file(source, self._file(name), wanted, "the bundle", self._contract)
        damage = (ProblemKind.CHANGED_HASH, ProblemKind.BAD_SIGNATURE)
        damaged = any(source.has_problem(kind, self._path) for kind in damage)
        bundle = Bundle(
            digest=self._digest,
            contract=self._contract,
            sealed=bool(self._manifest.content_digest),
            damaged=damaged,
            stated_digest=self._manifest.content_digest if damaged else "",
            path=source.shown(self._folder),
            setting=self._setting(),
            environment_digest=qualification.environment.environment_digest,
            steps=steps.steps(),
            parameters=_parameters(workflow),
            exclusions=tuple(steps.mask(_exclusion(item)) for item in qualification.exclusions),
            cases=tuple(
                DeclaredCase(
                    id=case.id,
                    description=steps.mask(case.description),
                    fault_class=terms.fault_class(case.kind),
                    expected=terms.EXPECTED.get(case.expected_outcome.lower()),
                    required=case.required,
                )
                for case in qualification.cases
            ),
            attested_reports=attested,
            certified=self._manifest.provenance.certified,
        )
        for path in source.under(self._folder):
            name = path.removeprefix(self._folder)
            if name in self._hashes or name.partition("/")[0] in BUNDLE_ENTRIES:
                source.take(path, FileRole.BUNDLE, self._digest, name)
        return ReadBundle(bundle, self._home, qualification.trusted_fault_driver_keys)

    def _file(self, name: str) -> str:
        return self._source.tree.spelled(self._folder, name)

    def _check_digest(self) -> None:
        stated = self._manifest.content_digest
        if not stated or stated == self._digest:
            return
        version = self._manifest.provenance.compiler_version
        newer_schema = self._workflow.schema_version > digests.NEWEST_KNOWN_SCHEMA
        if newer_schema or digests.is_newer_than_known(version):
            kind = ProblemKind.UNCONFIRMED_DIGEST
            cause = (
                f"its digest cannot be confirmed, as engine {version} is newer than the "
                "workbench knows and may compute it differently"
            )
        else:
            kind = ProblemKind.CHANGED_HASH
            cause = "it has changed since its manifest recorded the bundle's digest"
        self._source.problem(kind, self._path, cause, contract=self._contract, wanted_sha256=stated)

    def _check_manifest_copy(self) -> None:
        try:
            copy = self._manifest_beside() or self._manifest
            ours = (self._manifest.content_digest, self._manifest.file_hashes)
            if (copy.content_digest, copy.file_hashes) == ours:
                return
            cause = "its hashes differ from the manifest inside workflow.json"
        except UnreadableFile as error:
            cause = error.cause
        path = self._folder + "manifest.json"
        self._source.problem(ProblemKind.CHANGED_HASH, path, cause, contract=self._contract)

    def _attested_reports(self) -> dict[str, str]:
        qualification = self._workflow.qualification
        stated = self._manifest.content_digest
        reports: dict[str, str] = {}
        listed: list[raw.ListedFile] = []
        for case in qualification.cases:
            for data in case.results:
                result = raw.read_as(raw.CaseResult, data, self._path)
                claims_signature = result.attestation_key_id or result.attestation_signature
                keys = qualification.trusted_runner_keys
                if claims_signature and not digests.attestation_holds(data, keys):
                    self._source.problem(
                        ProblemKind.BAD_SIGNATURE,
                        self._path,
                        f"the signature on a result of case {case.id} does not hold",
                        contract=self._contract,
                        wanted_sha256=stated if stated != self._digest else "",
                    )
                elif result.workflow_contract_sha256 == self._contract:
                    listed += result.evidence
                    reports |= {
                        f.sha256: case.id for f in result.evidence if f.kind == "run_report"
                    }
        self._check_evidence([file for file in listed if file.relative_path])
        return reports

    def _check_evidence(self, listed: list[raw.ListedFile]) -> None:
        source = self._source
        files = [(self._listed_path(file.relative_path), file.sha256) for file in listed]
        has_campaign = any(path in source.tree for path, _ in files) or any(
            self._home + name in source.tree
            for name in ("campaign-summary.json", "manifest.sha256")
        )
        if self._folder and has_campaign:
            check_list(source, files, self._path, "a signed case result", self._contract)
            return
        # The bundle came without its campaign: its results are awaited, not lost.
        for path, wanted in files:
            if is_decisive(path):
                source.problem(
                    ProblemKind.NOT_IMPORTED,
                    path,
                    "a case result in the bundle lists it, but it has not been imported",
                    contract=self._contract,
                    wanted_sha256=wanted,
                )

    def _listed_path(self, relative: str) -> str:
        relative = relative.replace("\\", "/")
        if not self._folder.startswith(self._home + "artifacts/"):
            relative = relative.removeprefix("artifacts/")  # A pack's inner folder, on its own.
        return self._source.tree.spelled(self._home, relative)

    def _setting(self) -> Setting:
        qualification = self._workflow.qualification
        environment = qualification.environment
        versions = (environment.runtime_version, self._manifest.provenance.compiler_version)
        engine = ", ".join(f"openadapt-flow {v}" for v in dict.fromkeys(versions) if v)
        digest = environment.environment_digest
        return Setting(
            workflow_name=self._workflow.name,
            workflow_version=f"revision {qualification.revision}" if qualification.revision else "",
            application=environment.application,
            application_version=environment.application_version,
            substrate=terms.SUBSTRATES.get(environment.target_kind or self._workflow.surface),
            environment=f"environment {digest[:12]}" if digest else "",
            engine_versions=engine,
        )


def _parameters(workflow: raw.Workflow) -> tuple[Parameter, ...]:
    names = dict.fromkeys([*workflow.params, *workflow.param_specs, *workflow.secret_params])
    specs = {name: workflow.param_specs.get(name, raw.ParameterSpec()) for name in names}
    return tuple(
        Parameter(
            name=name, type=spec.type, required=spec.required, secret=name in workflow.secret_params
        )
        for name, spec in specs.items()
    )


def _exclusion(item: Any) -> str:
    if isinstance(item, dict):
        return "; ".join(str(value) for value in item.values() if value)
    return str(item)
