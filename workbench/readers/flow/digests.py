"""The engine's digests and signatures, recomputed without the engine."""

import base64
import re
from collections.abc import Mapping
from typing import Any

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from workbench.base.jsonio import canonical, digest_of

NEWEST_KNOWN = (2, 4)
"""Later engines may leave more keys out of the content digest than are listed here."""

NEWEST_KNOWN_SCHEMA = 2

SEAL_PREFIX = b"openadapt.local-seal/v1\0"

# Keys added after the digest was defined stay out of it while they hold these values.
_STEP_DEFAULTS: dict[str, Any] = {
    "field_label": None,
    "risk_explanation": None,
    "drag_end_anchor": None,
    "selection_commit_key": None,
    "selection_region": None,
    "hover": None,
    "submit_binding": None,
    "submit_binding_unbound_reason": None,
    "read": None,
    "read_gate": None,
    "surface": None,
    "surface_origin": None,
    "dialog": None,
    "risk_review_required": False,
    "closes_surface": False,
    "modifiers": [],
    "opens": [],
}
_EFFECT_DEFAULTS: dict[str, Any] = {
    "new_records": [],
    "forbid_collateral_change": False,
    "identity_field": "id",
}
# The keys of these objects are the user's names, which may look like the engine's.
_USER_DATA = ("params", "param_specs", "data_sources", "match", "body_template", "query", "headers")
_NAMED_GRAPH_PARTS = ("states", "subflows")


def content_digest(workflow: Mapping[str, Any], file_hashes: Mapping[str, str]) -> str:
    """Compute the digest that a bundle's manifest states, which covers its results too."""
    body = _without(workflow, {"interstitials": []})
    body.pop("manifest", None)
    pruned = {key: _prune(value, key) for key, value in body.items()}
    return digest_of({"workflow": pruned, "files": file_hashes})


def contract_digest(workflow: Mapping[str, Any], file_hashes: Mapping[str, str]) -> str:
    """Compute the digest of the steps and their files, which certifying does not change."""
    body = {k: v for k, v in workflow.items() if k not in ("manifest", "qualification")}
    return digest_of({"workflow": body, "file_hashes": file_hashes})


def step_fingerprint(step: Mapping[str, Any]) -> str:
    return digest_of(_prune(step, "step"))


def _prune(node: Any, held_by: str) -> Any:
    """Drop the keys that the digest leaves out. An object's type is told by the key over it."""
    if isinstance(node, str) or held_by in _USER_DATA:
        return node
    if isinstance(node, list):
        return [_prune(item, held_by) for item in node]
    if not isinstance(node, dict):
        return node
    if held_by in _NAMED_GRAPH_PARTS:
        return {name: _prune(part, "") for name, part in node.items()}
    if held_by in ("steps", "step"):
        node = _without(node, _STEP_DEFAULTS)
    elif held_by == "effects":
        node = _without(node, _EFFECT_DEFAULTS)
    elif held_by == "structural":
        node = _without(_without(node, {"frame_path": None}), {"frame_path": []})
    return {key: _prune(value, key) for key, value in node.items()}


def _without(node: Mapping[str, Any], defaults: Mapping[str, Any]) -> dict[str, Any]:
    return {k: v for k, v in node.items() if k not in defaults or v != defaults[k]}


def is_newer_than_known(engine_version: str) -> bool:
    match = re.match(r"v?(\d{1,6})\.(\d{1,6})", engine_version)
    return match is not None and (int(match[1]), int(match[2])) > NEWEST_KNOWN


def signature_holds(
    document: Mapping[str, Any], field: str, public_key: str, prefix: bytes = b""
) -> bool:
    """Whether `field` is an Ed25519 signature over the rest of the document."""
    signed = prefix + canonical({key: value for key, value in document.items() if key != field})
    try:
        key = Ed25519PublicKey.from_public_bytes(base64.b64decode(public_key))
        key.verify(base64.b64decode(document.get(field) or ""), signed)
    except (InvalidSignature, ValueError, TypeError):
        return False
    return True


def attestation_holds(document: Mapping[str, Any], keys: Mapping[str, str]) -> bool:
    key = keys.get(str(document.get("attestation_key_id")), "")
    return signature_holds(document, "attestation_signature", key)
