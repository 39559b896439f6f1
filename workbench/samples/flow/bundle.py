"""A bundle folder: workflow.json, its manifest and its templates."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from workbench.base.files import sha256_bytes
from workbench.base.jsonio import readable
from workbench.readers.flow import digests
from workbench.samples.flow.model import ENGINE_VERSION, Effect, StepSpec, Workflow


class BundleWriter:
    def __init__(self, workflow: Workflow) -> None:
        self._workflow = workflow
        self._templates = {_template(s): s.target.png for s in workflow.steps if s.target}
        self._hashes = {name: sha256_bytes(png) for name, png in self._templates.items()}
        self.contract = digests.contract_digest(self._document({}), self._hashes)
        self.digest_before_results = digests.content_digest(self._document({}), self._hashes)
        """What the runs name. Recording their results changes the bundle's digest."""

    def write(self, folder: Path, results: Mapping[str, Any]) -> None:
        """Write the bundle. `results` holds the cases and keys of its qualification block."""
        document = self._document(results)
        manifest = {
            "schema_version": 2,
            "content_digest": digests.content_digest(document, self._hashes),
            "file_hashes": self._hashes,
            "provenance": {
                "compiler_version": ENGINE_VERSION,
                "created_at": document["created_at"],
                "certified": False,
            },
            "encrypted": False,
        }
        (folder / "templates").mkdir(parents=True)
        for name, png in self._templates.items():
            (folder / name).write_bytes(png)
        (folder / "manifest.json").write_bytes(readable(manifest))
        (folder / "workflow.json").write_bytes(readable(document | {"manifest": manifest}))

    def _document(self, results: Mapping[str, Any]) -> dict[str, Any]:
        workflow = self._workflow
        return {
            "schema_version": 2,
            "name": workflow.name,
            "created_at": workflow.created.isoformat(),
            "params": dict(workflow.examples),
            "param_specs": {
                name: {"name": name, "type": "string", "example": example, "required": True}
                for name, example in workflow.examples.items()
            },
            "secret_params": list(workflow.secrets),
            "steps": [_step(step, workflow) for step in workflow.steps],
            "qualification": {**_qualification(workflow), **results},
        }


def _template(step: StepSpec) -> str:
    return f"templates/{step.id}.png"


def _step(step: StepSpec, workflow: Workflow) -> dict[str, Any]:
    anchor: dict[str, Any] = {"ocr_text": step.label, "context_text": step.identity or None}
    if step.target:
        anchor |= {"template": _template(step), "region": list(step.target.region)}
    return {
        "id": step.id,
        "intent": step.intent,
        "action": step.action,
        "anchor": anchor,
        "text": workflow.examples.get(step.param),
        "param": step.param or None,
        "secret": step.param in workflow.secrets,
        "field_label": step.label if step.param else None,
        "effects": [_effect(effect) for effect in step.effects],
        "risk": step.engine_risk,
        "identity_armed": bool(step.identity),
        "identity_unarmed_reason": None if step.identity else "the step changes no record",
    }


def _effect(effect: Effect) -> dict[str, Any]:
    def bound(name: str) -> dict[str, str] | None:
        return {"param": name} if name else None

    return {
        "kind": "field_equals" if effect.field else "record_written",
        "match": {name: bound(name) for name in effect.match},
        "field": effect.field or None,
        "value": bound(effect.field),
        "expected_count": 1,
        "idempotency_key": bound(effect.idempotency_key),
        "key_field": "key",
    }


def _qualification(workflow: Workflow) -> dict[str, Any]:
    return {
        "schema_version": "openadapt.qualification-project/v1",
        "revision": workflow.revision,
        "environment": {
            "target_kind": workflow.target_kind,
            "application": workflow.application,
            "application_version": workflow.application_version,
            "environment_digest": workflow.environment_digest,
            "runtime_version": ENGINE_VERSION,
        },
        "minimum_effect_tier": workflow.tier,
        "action_classifications": {
            step.id: {
                "step_id": step.id,
                "classification": step.risk.value.replace("-", "_"),
                "operator_confirmed": True,
            }
            for step in workflow.steps
        },
        "effect_policies": [
            {"step_id": step.id, "effect_index": index, "tier": workflow.tier}
            for step in workflow.steps
            for index in range(len(step.effects))
        ],
    }
