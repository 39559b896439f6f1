"""Every finding that the sprint can raise. Codes are part of the JSON and never change."""

from workbench.rules.finding import Rule, Severity, Topic

_BLOCKER, _GAP, _CONDITION, _NOTE = Severity

# Evidence and binding

CHANGED_HASH = Rule(
    "changed-hash",
    _BLOCKER,
    Topic.IDENTIFICATION,
    "Evidence has changed",
    "Import an unchanged copy from where it was made.",
)
BAD_SIGNATURE = Rule(
    "bad-signature",
    _BLOCKER,
    Topic.IDENTIFICATION,
    "A signature does not hold",
    "Import an unchanged copy from where it was made.",
)
MISSING_FILE = Rule(
    "missing-file",
    _BLOCKER,
    Topic.IDENTIFICATION,
    "Listed evidence is missing",
    "Import a complete copy from where it was made.",
)
NOT_IMPORTED = Rule(
    "evidence-not-imported",
    _GAP,
    Topic.IDENTIFICATION,
    "The bundle's results are not imported",
    "Import the campaign folder that holds this bundle.",
)
UNREADABLE_RUN = Rule(
    "unreadable-run",
    _GAP,
    Topic.IDENTIFICATION,
    "A run cannot be read",
    "Import a readable copy, or set it aside with a reason.",
)
UNREADABLE_FILE = Rule(
    "unreadable-file",
    _GAP,
    Topic.IDENTIFICATION,
    "A file cannot be read",
    "Import a readable copy, or set it aside with a reason.",
)
UNCONFIRMED_DIGEST = Rule(
    "unconfirmed-digest",
    _GAP,
    Topic.IDENTIFICATION,
    "The bundle's digest cannot be confirmed",
    "Check the bundle with the engine, then set this aside and say so.",
)
EVIDENCE_SET_ASIDE = Rule(
    "evidence-set-aside",
    _CONDITION,
    Topic.IDENTIFICATION,
    "Unreadable evidence was set aside",
    "Have the customer accept that its result is unknown.",
)
UNREADABLE_BUNDLE = Rule(
    "unreadable-bundle", _NOTE, Topic.IDENTIFICATION, "A bundle cannot be read"
)
MISSING_SIDE_FILE = Rule(
    "missing-side-file", _NOTE, Topic.IDENTIFICATION, "Listed side files are missing"
)
OTHER_BUNDLE_PROBLEM = Rule(
    "other-bundle-problem",
    _NOTE,
    Topic.IDENTIFICATION,
    "Problems in the evidence of another bundle",
)
EVIDENCE_MENDED = Rule(
    "evidence-mended", _NOTE, Topic.IDENTIFICATION, "Damaged evidence was imported again"
)
NO_BUNDLE = Rule(
    "no-bundle",
    _GAP,
    Topic.IDENTIFICATION,
    "No bundle",
    "Import the bundle, or the package, that is being qualified.",
)
UNSEALED_BUNDLE = Rule(
    "unsealed-bundle", _NOTE, Topic.IDENTIFICATION, "The bundle states no digest"
)
OTHER_BUNDLES = Rule("other-bundles", _NOTE, Topic.IDENTIFICATION, "Other bundles were imported")
VOID_RUN = Rule("void-run", _NOTE, Topic.CASES, "Runs of another bundle")
BOUND_BY_STATEMENT = Rule("bound-by-statement", _NOTE, Topic.CASES, "Bound by statement only")
OTHER_ENVIRONMENT = Rule("other-environment", _NOTE, Topic.CASES, "Runs in another environment")
MISSING_FIELD = Rule(
    "missing-field", _GAP, Topic.IDENTIFICATION, "Required fields are empty", "Fill them in."
)
SUBSTRATE_CONFLICT = Rule(
    "substrate-conflict",
    _GAP,
    Topic.IDENTIFICATION,
    "The substrate contradicts the evidence",
    "Take the substrate from the evidence.",
)

# Risk and coverage

NO_STEPS = Rule(
    "no-steps",
    _GAP,
    Topic.WORKFLOW,
    "No steps",
    "Import a steps table, or type or paste the steps.",
)
UNCONFIRMED_RISK = Rule(
    "unconfirmed-risk",
    _GAP,
    Topic.WORKFLOW,
    "Risk classes are not confirmed",
    "Agree each class with the customer and confirm it.",
)
POSSIBLE_WRITE = Rule(
    "possible-write",
    _GAP,
    Topic.WORKFLOW,
    "A harmless step looks like a write",
    "Find out whether it writes, and confirm its class.",
)
WRITE_CONFIRMED_HARMLESS = Rule(
    "write-confirmed-harmless",
    _NOTE,
    Topic.WORKFLOW,
    "A step that looks like a write is classed read-only",
)
RISK_LOWERED = Rule(
    "risk-lowered",
    _CONDITION,
    Topic.WORKFLOW,
    "A risk class is lower than the evidence gives",
    "Have the customer accept the lower class.",
)
POSSIBLE_SECRET = Rule(
    "possible-secret",
    _GAP,
    Topic.WORKFLOW,
    "Typed text may be a secret",
    "Say whether it is a secret.",
)
SECRET_IN_CLEAR = Rule(
    "secret-in-clear",
    _BLOCKER,
    Topic.WORKFLOW,
    "A secret is stored in clear",
    "Change that secret, mark the field as secret, and compile a new bundle.",
)
COVERAGE_ABSENT = Rule(
    "coverage-absent",
    _BLOCKER,
    Topic.COVERAGE,
    "Required coverage is absent",
    "Add the guard and qualify the new bundle.",
)
COVERAGE_UNKNOWN = Rule(
    "coverage-unknown",
    _GAP,
    Topic.COVERAGE,
    "Coverage is unknown",
    "Import runs that show it, or state it for the step.",
)
COVERAGE_PERMITTED = Rule(
    "coverage-gap-permitted",
    _CONDITION,
    Topic.COVERAGE,
    "A consequential step is not fully guarded",
    "Have the customer accept the gap.",
)
RECONCILIATION = Rule(
    "reconciliation-stands-in",
    _CONDITION,
    Topic.COVERAGE,
    "A reconciliation stands in for an effect contract",
    "Name who keeps it running.",
)
EFFECT_FIXED = Rule(
    "effect-fixed-to-input",
    _CONDITION,
    Topic.COVERAGE,
    "An effect is fixed to one input",
    "Bind the effect to the parameter before other input is used.",
)

# Trials

SILENT_INCORRECT_SUCCESS = Rule(
    "silent-incorrect-success",
    _BLOCKER,
    Topic.CASES,
    "Silent incorrect success",
    "Mend the workflow and qualify a new bundle. If the check was mistaken, a second person "
    "can correct it.",
)
UNREPORTED_WRITE = Rule(
    "unreported-write",
    _BLOCKER,
    Topic.CASES,
    "A wrong record after a run that reported no write",
    "Find how the write escaped, and qualify a new bundle.",
)
NEVER_VERIFIED = Rule(
    "never-verified",
    _BLOCKER,
    Topic.CASES,
    "A case never verified",
    "Check its reported successes in the system of record, or mend the workflow.",
)
UNEXPECTED_OUTCOME = Rule(
    "unexpected-outcome",
    _BLOCKER,
    Topic.CASES,
    "A case that should halt went through",
    "Mend the workflow and qualify a new bundle.",
)
VERIFIED_RATE = Rule(
    "verified-rate-under-target",
    _BLOCKER,
    Topic.CASES,
    "The verified rate is under target",
    "Check unverified runs in the system of record, or mend the workflow.",
)
NO_TEST_ITEMS = Rule(
    "no-test-items",
    _GAP,
    Topic.IDENTIFICATION,
    "Nothing to decide on",
    "Import the results of an added method that is not informational, such as the pilot's items.",
)
NO_CASE = Rule(
    "no-representative-case",
    _GAP,
    Topic.CASES,
    "No representative case",
    "Import runs of the cases agreed with the workflow's owner.",
)
TOO_FEW_TRIALS = Rule(
    "too-few-trials", _GAP, Topic.CASES, "Too few trials", "Run the missing trials and import them."
)
TOO_FEW_INPUTS = Rule(
    "too-few-inputs", _GAP, Topic.CASES, "Too few distinct inputs", "Run cases with other input."
)
UNASSIGNED_RUN = Rule(
    "unassigned-run",
    _GAP,
    Topic.CASES,
    "Runs have no case",
    "Assign each to a case, or exclude it with a reason.",
)
UNCHECKED_CASE = Rule(
    "no-independent-check",
    _GAP,
    Topic.CASES,
    "No independent check",
    "Look in the system of record and record what is there.",
)
HALT_LEFT_RECORD = Rule(
    "halt-left-wrong-record",
    _CONDITION,
    Topic.CASES,
    "Halts left a wrong or partial record",
    "Name who reconciles such records in production.",
)
HALT_MAY_HAVE_WRITTEN = Rule(
    "halt-may-have-written",
    _CONDITION,
    Topic.CASES,
    "Halts may have left a record",
    "Check the system of record, or name who reconciles after such a halt.",
)
OVER_HALTS = Rule(
    "over-halts-above-cap",
    _CONDITION,
    Topic.CASES,
    "Over-halts are above the cap",
    "Have the customer accept the cost of intervening.",
)
HEALTHY_NOT_VERIFIED = Rule(
    "healthy-run-not-verified",
    _CONDITION,
    Topic.CASES,
    "Healthy runs failed or are unverified",
    "Name who follows up such runs in production.",
)
MODEL_CALLS = Rule(
    "model-calls",
    _CONDITION,
    Topic.CASES,
    "Healthy runs call a model",
    "Have the customer agree to model calls, and to the data that they carry.",
)
ADVERSE_EXCLUDED = Rule(
    "adverse-trial-excluded",
    _CONDITION,
    Topic.CASES,
    "An adverse trial was excluded",
    "Have the customer accept the exclusion.",
)
ADVERSE_REPLACED = Rule(
    "adverse-trial-replaced",
    _CONDITION,
    Topic.CASES,
    "A corrected file replaced an adverse trial",
    "Have the customer accept the correction.",
)
TABLE_REPLACED = Rule("table-replaced", _NOTE, Topic.IDENTIFICATION, "Tables were corrected")
PASSED_AFTER_RETRY = Rule("passed-after-retry", _NOTE, Topic.CASES, "Successes after a retry")
RIG_FAULT = Rule("rig-fault-excluded", _NOTE, Topic.CASES, "Excluded as a fault of the test rig")
RUN_EXCLUDED = Rule("run-excluded", _NOTE, Topic.CASES, "Runs were excluded")
CHECK_CORRECTED = Rule("check-corrected", _NOTE, Topic.CASES, "A check was corrected")

# Faults

FAULT_NOT_ACCEPTED = Rule(
    "fault-outcome-not-accepted",
    _BLOCKER,
    Topic.FAULTS,
    "A fault trial is outside its accepted outcomes",
    "Mend the workflow. If the test rig failed, exclude the trial as such. An unverified "
    "success needs an independent check.",
)
FAULT_UNDECIDED = Rule(
    "fault-trial-undecided",
    _GAP,
    Topic.FAULTS,
    "Fault trials need a record check",
    "Look in the system of record and record what is there.",
)
FAULT_NOT_EXERCISED = Rule(
    "fault-class-not-exercised",
    _GAP,
    Topic.FAULTS,
    "Required fault classes are not exercised",
    "Run them, or waive them with a reason.",
)
FAULT_WAIVED = Rule(
    "fault-class-waived",
    _CONDITION,
    Topic.FAULTS,
    "Fault classes were waived",
    "Have the customer accept the untested faults.",
)
FAULT_IMPOSSIBLE = Rule(
    "fault-class-cannot-occur", _NOTE, Topic.FAULTS, "Fault classes that cannot occur"
)
HALT_BEFORE_FAULT = Rule("halt-before-fault", _NOTE, Topic.FAULTS, "Halted before the fault")
TERMS_RELAXED = Rule(
    "terms-relaxed",
    _CONDITION,
    Topic.DECISION,
    "A target or policy was relaxed after results",
    "Have the customer accept the change.",
)

# Deployment, economics and the consultant's own findings

LANE_BREAKS_RULES = Rule(
    "lane-breaks-data-rules",
    _BLOCKER,
    Topic.DEPLOYMENT,
    "The lane breaks the data rules",
    "Choose the recommended lane.",
)
OPEN_ITEM = Rule(
    "open-item", _CONDITION, Topic.DEPLOYMENT, "Open items", "Close each before the pilot."
)
UNATTRIBUTED_INPUT = Rule(
    "unattributed-input",
    _GAP,
    Topic.ECONOMICS,
    "Economic inputs lack a source",
    "Give each its source and date.",
)
ECONOMICS_UNDER_THRESHOLD = Rule(
    "economics-under-threshold",
    _BLOCKER,
    Topic.ECONOMICS,
    "The conservative case misses an agreed threshold",
)
NEVER_PAYS_BACK = Rule(
    "never-pays-back", _NOTE, Topic.ECONOMICS, "The conservative case never pays back"
)
INTERVENTION_RATE_LOW = Rule(
    "intervention-rate-below-measured",
    _CONDITION,
    Topic.ECONOMICS,
    "The assumed intervention rate is below the measured one",
    "Assume at least the measured rate, or have the customer accept the difference.",
)
VOLUME_TOO_HIGH = Rule(
    "volume-exceeds-capacity",
    _CONDITION,
    Topic.ECONOMICS,
    "The measured latency cannot serve the volume",
    "Add runner hours, or lower the volume.",
)
OWN_CONDITION = Rule(
    "consultant-condition", _CONDITION, Topic.DECISION, "Conditions set by the consultant"
)
OWN_GROUND = Rule(
    "consultant-ground", _BLOCKER, Topic.DECISION, "Grounds recorded by the consultant"
)
