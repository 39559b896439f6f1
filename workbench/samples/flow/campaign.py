"""A campaign folder: the trials under cases/, and a bundle that lists their signed results."""

import base64
import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from workbench.base.files import sha256_bytes
from workbench.base.jsonio import canonical
from workbench.samples.flow.bundle import BundleWriter
from workbench.samples.flow.model import ENGINE_VERSION, CaseSpec, TrialSpec, Workflow
from workbench.samples.flow.run import ORACLE, REPORT, outcome_of, trial_files, went_as_expected

_KEY_ID = "synthetic-runner"
_FILE_KINDS = {REPORT: "run_report", ORACLE: "effect"}


def write_campaign(folder: Path, workflow: Workflow, trials: Iterable[TrialSpec]) -> None:
    """Write a campaign. Trials are written as they come, so thousands need little memory."""
    bundle = BundleWriter(workflow)
    # Anyone can derive this key. It keeps the bytes repeatable, and vouches for nothing.
    key = Ed25519PrivateKey.from_private_bytes(hashlib.sha256(_KEY_ID.encode()).digest())
    results: dict[CaseSpec, list[dict[str, Any]]] = {}
    for trial in trials:
        home = f"cases/{trial.case.id}/trial-{trial.number:02}"
        files = trial_files(workflow, trial, bundle.digest_before_results, bundle.contract)
        (folder / home / "run" / "steps").mkdir(parents=True)
        for name, content in files.items():
            (folder / home / name).write_bytes(content)
        result = {
            "case_id": trial.case.id,
            "workflow_contract_sha256": bundle.contract,
            "runtime_version": ENGINE_VERSION,
            "status": "passed" if went_as_expected(trial) else "failed",
            "observed_outcome": outcome_of(workflow, trial).lower(),
            "evidence": [
                {
                    "kind": _FILE_KINDS.get(name, "other"),
                    "sha256": sha256_bytes(content),
                    "relative_path": f"{home}/{name}",
                }
                for name, content in files.items()
            ],
            "attestation_key_id": _KEY_ID,
        }
        result["attestation_signature"] = _base64(key.sign(canonical(result)))
        results.setdefault(trial.case, []).append(result)

    cases = [
        {
            "id": case.id,
            "kind": case.kind,
            "expected_outcome": "halted" if case.expects_halt else "verified",
            "required": True,
            "results": signed,
        }
        for case, signed in results.items()
    ]
    keys = {_KEY_ID: _base64(key.public_key().public_bytes_raw())}
    bundle.write(folder / "bundle", {"cases": cases, "trusted_runner_keys": keys})


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
