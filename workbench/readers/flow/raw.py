"""The fields of the engine's files that the workbench reads. All others are ignored."""

from datetime import datetime
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from workbench.base.limits import MAX_FIGURE
from workbench.base.records import describe_invalid
from workbench.storage.file_tree import UnreadableFile

Whole = Annotated[int, Field(gt=-MAX_FIGURE, lt=MAX_FIGURE)]
Number = Annotated[float, Field(gt=-MAX_FIGURE, lt=MAX_FIGURE)]


class Raw(BaseModel):
    """The base of these models. A null counts as an absent field."""

    model_config = ConfigDict(
        coerce_numbers_to_str=True, allow_inf_nan=False, defer_build=True, frozen=True
    )

    def __hash__(self) -> int:
        """Hash by identity, or Pydantic would deep-copy each default for every report."""
        return id(self)

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, data: Any) -> Any:
        if isinstance(data, dict):
            return {key: value for key, value in data.items() if value is not None}
        return data


R = TypeVar("R", bound=Raw)


def read_as(model: type[R], data: Any, path: str) -> R:
    """Validate a file's JSON as the model, or refuse the file."""
    if not isinstance(data, dict):
        raise UnreadableFile(path, "it does not hold a JSON object")
    try:
        return model.model_validate(data)
    except ValidationError as error:
        cause = f"it is not as the engine writes it ({describe_invalid(error)})"
        raise UnreadableFile(path, cause) from error


class Structural(Raw):
    selector: str = ""
    name: str = ""


class Anchor(Raw):
    template: str = ""
    ocr_text: str = ""
    structural: Structural = Structural()
    context_text: Any = None
    structured_identity: Any = None
    identity_template: Any = None
    identifier_crop: Any = None


class Effect(Raw):
    kind: str
    match: dict[str, Any] = {}
    field: str = ""
    value: Any = None
    idempotency_key: Any = None
    needs_operator_confirmation: bool = False


class ApiBinding(Raw):
    method: str = ""
    effects: list[Effect] = []


class Step(Raw):
    id: str
    action: str = ""
    intent: str = ""
    anchor: Anchor | None = None
    text: str = ""
    param: str = ""
    secret: bool = False
    field_label: str = ""
    effects: list[Effect] = []
    api_binding: ApiBinding = ApiBinding()
    risk: str = ""
    risk_explanation: str = ""
    risk_review_required: bool = False
    identity_armed: bool | None = None
    identity_unarmed_reason: str = ""


class Loop(Raw):
    body: str = ""


class State(Raw):
    step: dict[str, Any] | None = None
    loop: Loop | None = None


class Graph(Raw):
    states: dict[str, State] = {}


class ParameterSpec(Raw):
    type: str = ""
    required: bool = True
    example: Any = None


class Environment(Raw):
    target_kind: str = ""
    application: str = ""
    application_version: str = ""
    environment_digest: str = ""
    runtime_version: str = ""


class Classification(Raw):
    classification: str = ""
    explanation: str = ""
    operator_confirmed: bool = False


class EffectPolicy(Raw):
    step_id: str
    effect_index: Whole = 0
    tier: Whole | None = None


class ListedFile(Raw):
    kind: str = ""
    sha256: str
    relative_path: str = ""


class CaseResult(Raw):
    workflow_contract_sha256: str = ""
    evidence: list[ListedFile] = []
    attestation_key_id: str = ""
    attestation_signature: str = ""


class Case(Raw):
    id: str
    kind: str = ""
    description: str = ""
    expected_outcome: str = ""
    required: bool = True
    results: list[dict[str, Any]] = []


class Qualification(Raw):
    revision: Whole | None = None
    environment: Environment = Environment()
    exclusions: list[Any] = []
    action_classifications: dict[str, Classification] = {}
    effect_policies: list[EffectPolicy] = []
    cases: list[Case] = []
    trusted_runner_keys: dict[str, str] = {}
    trusted_fault_driver_keys: dict[str, str] = {}


class Provenance(Raw):
    compiler_version: str = ""
    certified: bool = False


class Manifest(Raw):
    content_digest: str = ""
    file_hashes: dict[str, str] = {}
    provenance: Provenance = Provenance()


class Workflow(Raw):
    name: str
    schema_version: Whole = 1
    surface: str = ""
    steps: list[dict[str, Any]] = []
    program: Graph | None = None
    subflows: dict[str, Graph] = {}
    params: dict[str, Any] = {}
    param_specs: dict[str, ParameterSpec] = {}
    secret_params: list[str] = []
    qualification: Qualification = Qualification()
    manifest: Manifest | None = None


class EffectEvidence(Raw):
    final_verdict: str = ""
    verification_tier: Whole | None = None
    observed_effect: str = ""
    reconciliation_completed: bool = False


class Identity(Raw):
    status: str = ""


class SafetyRefusal(Raw):
    code: str = ""


class Scope(Raw):
    row_index: Whole | None = None


class Uncertainty(Raw):
    retried: bool = False


class StepResult(Raw):
    step_id: str
    ok: bool
    intent: str = ""
    risk: str = ""
    skipped: bool = False
    exception_handled: bool = False
    error: str = ""
    failure_category: str = ""
    safety_refusal_evidence: SafetyRefusal = SafetyRefusal()
    identity: Identity = Identity()
    resolution: Any = None
    actuation: Any = None
    postconditions_ok: bool | None = None
    delivery_attempted: bool | None = None
    delivery_receipt: Any = None
    delivery_uncertainty: Uncertainty = Uncertainty()
    input_retried: bool | None = None
    effect_evidence: tuple[EffectEvidence, ...] = ()
    effect_results: tuple[str, ...] = ()
    heal: Any = None
    program_scope: tuple[Scope, ...] = ()
    before_png: str = ""
    after_png: str = ""
    elapsed_ms: Number | None = None


class Halt(Raw):
    state_id: str = ""
    reason: str = ""


class Envelope(Raw):
    outcome: str = ""


class Iteration(Raw):
    params: dict[str, Any] = {}


class SelfRepair(Raw):
    model_calls: Whole = Field(default=0, ge=0)


class Report(Raw):
    results: list[StepResult]
    success: bool
    workflow_name: str = ""
    started_at: datetime | None = None
    execution_outcome: str = ""
    execution_profile: str = ""
    production_eligible: bool | None = None
    transaction_outcome: str = ""
    terminal_outcome: str = ""
    outcome_envelope: Envelope = Envelope()
    halt: Halt | None = None
    execution_target_kind: str = ""
    bundle_content_digest: str = ""
    workflow_contract_sha256: str = ""
    observed_environment_digest: str = ""
    run_id_sha256: str = ""
    governed_authorization_id: str = ""
    governed_qualification_case_kind: str = ""
    governed_qualification_case_id_sha256: str = ""
    governed_qualification_fault_driver_id: str = ""
    qualification_fault_mutations: tuple[dict[str, Any], ...] = ()
    params: dict[str, Any] = {}
    loop_iterations: tuple[Iteration, ...] = ()
    model_calls: Whole | None = Field(default=None, ge=0)
    self_repair: SelfRepair = SelfRepair()
    est_model_cost_usd: Number | None = Field(default=None, ge=0)
    total_ms: Number | None = Field(default=None, ge=0)
    heal_count: Whole = 0


class Oracle(Raw):
    oracle_kind: str = ""
    observed: str = ""
    landed: str = ""
    effect_verdict: str = ""
    passed: bool | None = None
    independent: bool = True
    silent_incorrect_success: bool = False
    wrong_target_action: bool = False
    existing_records_changed: Whole = 0


class TrialOutcome(Raw):
    """A pack's outcome.json, or one trial in a campaign's result.json or summary."""

    case_id: str = ""
    trial: Whole | None = None
    expected_outcome: str = ""
    fault_class: str = ""
    report_sha256: str = ""
    receipt_sha256: str = ""
    silent_incorrect_success: bool = False
    wrong_target_action: bool = False


class CampaignResult(Raw):
    cases: list[TrialOutcome] = []


class PackFile(Raw):
    path: str
    sha256: str


class PackRuntime(Raw):
    browser: str = ""
    browser_version: str = ""
    platform: str = ""


class PackProvenance(Raw):
    runtime: PackRuntime = PackRuntime()


class PackManifest(Raw):
    files: list[PackFile]
    provenance: PackProvenance = PackProvenance()


class Seal(Raw):
    subject_sha256: str
    public_key: str
    signature: str
