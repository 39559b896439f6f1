"""The engine's words, and the workbench's for the same things."""

from workbench.model.evidence.vocabulary import Expected, Risk, Strength, Substrate, fault_class_id

TIERS: dict[int | None, Strength] = {
    1: Strength.INDEPENDENT_SYSTEM,
    2: Strength.INDEPENDENT_SESSION,
    3: Strength.PERSISTED_STATE,
    4: Strength.SCREEN_ONLY,
}

SUBSTRATES = {"web": Substrate.BROWSER} | {substrate.value: substrate for substrate in Substrate}

RISKS = {risk.value.replace("-", "_"): risk for risk in Risk}

EXPECTED = {"verified": Expected.VERIFIED, "halted": Expected.HALT}

CASE_KINDS = ("ambiguity", "wrong_identity", "stale_identity", "weak_effect", "missing_effect")


def fault_class(case_kind: str) -> str:
    return "" if case_kind == "representative" else fault_class_id(case_kind)
