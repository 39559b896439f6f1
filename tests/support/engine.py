"""Synthetic evidence on disk, in each of the engine's four generations.

A: no digests. B: a sealed bundle, effects in prose. C: typed outcomes, public packs.
D: transaction outcomes, run ids, seals, campaigns. Digests and signatures are computed here
without the product's code, so that the two can disagree.
"""

import base64
import copy
import hashlib
import itertools
import json
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

GENERATIONS = "ABCD"
NAME = "post-invoice"
_VERSIONS = {"B": "1.19.0", "C": "1.23.0", "D": "2.4.0"}
_KEY = Ed25519PrivateKey.from_private_bytes(bytes(range(32)))
_PUBLIC_KEY = base64.b64encode(_KEY.public_key().public_bytes_raw()).decode()
_serial = itertools.count(1)

SMALL = {"representative": ["verified"] * 2, "fault-ambiguity": ["halt"]}
_HALTING_FAULTS = ("ambiguity", "wrong-identity", "stale-identity", "severe-drift", "focus-theft")
COMPLETE = {"representative": ["verified"] * 3} | {
    f"fault-{kind}": ["halt"] * 3
    for kind in (*_HALTING_FAULTS, "duplicate-submission", "dialog-interruption")
}
"""Every trial that a go needs."""


def sha256(content):
    return hashlib.sha256(content).hexdigest()


def _canon(value):
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()


def _sign(document, prefix=b""):
    return base64.b64encode(_KEY.sign(prefix + _canon(document))).decode()


def write(path, content):
    """Write bytes as they are and anything else as JSON. Returns the hash."""
    if not isinstance(content, bytes):
        content = json.dumps(content, indent=1, ensure_ascii=False).encode()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return sha256(content)


def workflow(generation="D", name=NAME):
    """Open a record, type an amount, save."""
    anchor = {"template": "templates/save.png", "context_text": "Invoice 17"}
    steps = [
        {"id": "open", "action": "click", "intent": "click 'Open'", "risk": "reversible"},
        {"id": "fill", "action": "type", "param": "amount", "field_label": "Amount"},
        {"id": "save", "action": "click", "intent": "click 'Save'", "anchor": anchor},
    ]
    data = {"schema_version": 1, "name": name, "steps": steps, "params": {"amount": "12.50"}}
    if generation == "A":
        return data
    match = {"invoice": {"literal": "17", "param": None}}
    steps[2] |= {"risk": "irreversible", "identity_armed": True, "timeout_s": 5.0}
    steps[2]["effects"] = [
        {"kind": "record_written", "match": match, "idempotency_key": {"literal": "k-17"}},
        {"kind": "field_equals", "match": match, "field": "total", "value": {"param": "amount"}},
    ]
    return data | {"schema_version": 2}


def looping(data):
    """The same steps as the body of a loop over a worklist."""
    states = {f"s::{s['id']}": {"kind": "action", "step": s} for s in data["steps"]}
    loop = {"kind": "loop", "loop": {"relation": "rows", "body": "body"}}
    program = {"entry": "each", "states": {"each": loop}}
    return data | {"program": program, "subflows": {"body": {"states": copy.deepcopy(states)}}}


@dataclass(frozen=True)
class Sealed:
    folder: Path
    digest: str
    contract: str


def write_bundle(folder, generation="D", data=None, qualification=None, version=None):
    data = copy.deepcopy(data or workflow(generation))
    hashes = {"templates/save.png": write(folder / "templates/save.png", b"picture of Save")}
    if generation == "A":
        write(folder / "workflow.json", data)
        return Sealed(folder, "", "")
    block = {"qualification": qualification} if qualification else {}
    digest = sha256(_canon({"workflow": data | block, "files": hashes}))
    if generation == "D":
        _add_keys_outside_the_digest(data)
    contract = sha256(_canon({"workflow": data, "file_hashes": hashes}))
    provenance = {
        "compiler_version": version or _VERSIONS[generation],
        "certified": any(case["results"] for case in (qualification or {}).get("cases", [])),
    }
    manifest = {"content_digest": digest, "file_hashes": hashes, "provenance": provenance}
    write(folder / "workflow.json", data | block | {"manifest": manifest})
    write(folder / "manifest.json", manifest)
    return Sealed(folder, digest, contract)


def _add_keys_outside_the_digest(data):
    data["interstitials"] = []
    states = [s for graph in data.get("subflows", {}).values() for s in graph["states"].values()]
    for step in (*data["steps"], *(state["step"] for state in states)):
        step |= {"modifiers": [], "dialog": None, "risk_review_required": False}
        for effect in (*step.get("effects", []), *step.get("api_binding", {}).get("effects", [])):
            effect |= {"new_records": [], "identity_field": "id"}


# The ending's execution outcome, transaction outcome and effect verdicts.
_ENDINGS = {
    "verified": ("VERIFIED", "VERIFIED", ["confirmed", "confirmed"]),
    "unverified": ("COMPLETED_UNVERIFIED", "COMPLETED_UNVERIFIED", []),
    "halt": ("HALTED", "HALTED_BEFORE_EFFECT", []),
    "partial": ("HALTED", "RECONCILIATION_REQUIRED", ["confirmed", "refuted"]),
    "crash": ("FAILED", "FAILED_PLATFORM", []),
}
_ERRORS = {
    "halt": "The locator is ambiguous; run aborted",
    "partial": "The effect was refuted; run aborted",
    "crash": "Step 'save' raised OSError",
}


def results(generation="D", ending="verified", row=None):
    verdicts, error = _ENDINGS[ending][2], _ERRORS.get(ending)
    save = {"step_id": "save", "ok": not error, "error": error, "before_png": "steps/save.png"}
    steps = [{"step_id": "open", "ok": True}, {"step_id": "fill", "ok": True}, save]
    if generation == "B":
        save["effect_results"] = [f"[rest] check: {verdict.upper()} seen" for verdict in verdicts]
    if generation in "CD":
        save["effect_evidence"] = [{"final_verdict": v, "verification_tier": 1} for v in verdicts]
    if generation == "D":
        save |= {"risk": "irreversible", "delivery_attempted": ending not in ("halt", "crash")}
    scope = {} if row is None else {"program_scope": [{"row_index": None}, {"row_index": row}]}
    return [step | scope for step in steps]


def report(generation="D", bundle=None, ending="verified", **changes):
    """Each call gives another run, with another input."""
    number = next(_serial)
    execution, transaction, _ = _ENDINGS[ending]
    data = {
        "workflow_name": NAME,
        "started_at": (datetime(2026, 1, 5, tzinfo=UTC) + timedelta(minutes=number)).isoformat(),
        "success": ending not in _ERRORS,
        "params": {"amount": f"{number}.00"},
        "results": results(generation, ending),
        "model_calls": 0,
        "total_ms": 4000.5,
    }
    if generation != "A":
        data["bundle_content_digest"] = bundle.digest if bundle else None
        data["halt"] = {"reason": _ERRORS[ending], "outcome": "halt"} if ending in _ERRORS else None
    if generation in "CD":
        data |= {"execution_outcome": execution, "execution_target_kind": "web"}
        data["governed_authorization_id"] = f"authorisation-{number}"
    if generation == "D":
        data |= {"transaction_outcome": transaction, "run_id_sha256": sha256(b"%d" % number)}
        data["workflow_contract_sha256"] = bundle.contract if bundle else None
    return data | changes


def write_run(folder, data, seal=False):
    """Returns the report's hash."""
    digest = write(folder / "report.json", data)
    write(folder / "REPORT.md", f"# Run {digest}\n".encode())
    write(folder / "steps/save.png", b"picture of the form")
    if seal:
        body = {"subject_kind": "run-report", "subject_sha256": digest, "public_key": _PUBLIC_KEY}
        signature = _sign(body, b"openadapt.local-seal/v1\0")
        write(folder / "seal.json", body | {"signature": signature})
    return digest


def oracle(generation="D", ending="verified"):
    landed = {"halt": "none", "crash": "none", "partial": "some"}.get(ending, "exact")
    wrong = "partial_write" if generation == "C" else "record_mismatch"
    observed = {"exact": "exact_record", "none": "no_mutation", "some": wrong}[landed]
    data = {"observed": observed, "passed": True, "silent_incorrect_success": False}
    return data if generation == "C" else data | {"landed": landed, "independent": True}


def _kind(case_id):
    return case_id.removeprefix("fault-").replace("-", "_")


def _expected(case_id):
    return "verified" if case_id == "representative" else "halted"


def _qualification(results_by_case):
    classes = {"open": "read_only", "fill": "read_only", "save": "irreversible"}
    return {
        "revision": 2,
        "environment": {
            "target_kind": "web",
            "application": "Ledger",
            "application_version": "7.1",
            "environment_digest": "e" * 64,
        },
        "action_classifications": {
            step: {"classification": risk, "operator_confirmed": True}
            for step, risk in classes.items()
        },
        "effect_policies": [{"step_id": "save", "effect_index": i, "tier": 1} for i in (0, 1)],
        "trusted_runner_keys": {"runner": _PUBLIC_KEY},
        "cases": [
            {"id": c, "kind": _kind(c), "expected_outcome": _expected(c), "results": signed}
            for c, signed in results_by_case.items()
        ],
    }


def _write_trial(folder, generation, bundle, case_id, number, ending):
    data = report(generation, bundle, ending)
    if generation == "D":
        data["governed_qualification_case_kind"] = _kind(case_id)
        data["governed_qualification_case_id_sha256"] = sha256(case_id.encode())
    digest = write_run(folder / "run", data)
    write(folder / "oracle.json", oracle(generation, ending))
    if generation == "C":
        outcome = {"case_id": case_id, "trial": number, "report_sha256": digest}
        write(folder / "outcome.json", outcome | {"expected_outcome": _expected(case_id).upper()})
    return {"case_id": case_id, "trial": number, "receipt_sha256": digest}


def _signed_result(root, trial, contract):
    files = {"run_report": trial / "run/report.json", "effect": trial / "oracle.json"}
    evidence = [
        {
            "kind": kind,
            "sha256": sha256(path.read_bytes()),
            "relative_path": path.relative_to(root).as_posix(),
        }
        for kind, path in files.items()
    ]
    result = {"workflow_contract_sha256": contract, "evidence": evidence}
    result["attestation_key_id"] = "runner"
    return result | {"attestation_signature": _sign(result)}


def write_campaign(root, generation="D", cases=SMALL, certified=True):
    """A public pack (C) or a campaign (D). `cases` gives the ending of each trial of each case."""
    home = root / "artifacts" if generation == "C" else root
    signed = {case_id: [] for case_id in cases}
    bundle = write_bundle(home / "bundle", generation, qualification=_qualification(signed))
    trials = []
    for case_id, endings in cases.items():
        for number, ending in enumerate(endings, start=1):
            folder = home / "cases" / case_id / f"trial-{number:02}"
            trials.append(_write_trial(folder, generation, bundle, case_id, number, ending))
            signed[case_id].append(_signed_result(root, folder, bundle.contract))
    if certified:
        bundle = write_bundle(home / "bundle", generation, qualification=_qualification(signed))
    if generation == "C":
        _write_pack_manifest(root)
    else:
        write(root / "qualification/result.json", {"cases": trials})
        write(root / "qualification/report.json", {"passed": certified})
        write(root / "campaign-summary.json", [t | {"receipt_sha256": None} for t in trials])
    return bundle


def _write_pack_manifest(root):
    paths = sorted(path for path in (root / "artifacts").rglob("*") if path.is_file())
    files = [
        {"path": path.relative_to(root).as_posix(), "sha256": sha256(path.read_bytes())}
        for path in paths
    ]
    files.append({"path": "artifacts/bundle/workflow.py", "sha256": "0" * 64})  # Left out.
    digest = write(root / "manifest.json", {"files": files})
    write(root / "manifest.sha256", f"{digest}  manifest.json\n".encode())
