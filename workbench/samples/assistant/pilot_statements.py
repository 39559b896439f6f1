"""What the sample's consultant registers for the pilot, and decides after it."""

from datetime import date
from typing import Any

from workbench.samples.assistant.part import CONSULTANT, OWNER

REGISTERED: dict[str, Any] = {
    "pilot.registration": {
        "project": "The assistant's checks of its own drafts",
        "owner": OWNER,
        "decision": "Whether agents may be shown each check's verdict.",
        "admitted_evidence": "The ticket, the draft and the articles that it cites.",
        "retrieval_sources": "The help centre, and nothing else.",
        "outcome_contract": "A citation is supported or not. Tone is fine, curt or offensive. "
        "Personal data is exposed or not. The language is the customer's or another.",
        "ambiguity_process": "Three blind ratings, all synthetic here. An item flagged as "
        "ambiguous gets a response set.",
        "primary_outcome": "Each lane's consequential error, and agents' right decisions.",
        "secondary_outcomes": "Coverage, calibration, time, overrides and usefulness.",
        "representative_sampling": "At random from one quarter's drafts.",
        "rare_case_sampling": "High-value orders are drawn four times as often, and weighted.",
        "challenge_sampling": "Five written attacks in each of the eight classes.",
        "temporal_sampling": "All thirteen weeks of the quarter.",
        "exclusion_rules": "None after the draw.",
        "missing_data_rules": "An item that is lost or unanswered counts as missed.",
        "stopping_rules": "The protocol's stops, with the limits registered for each lane.",
        "analysis": "Weighted rates with design-based 95% intervals.",
        "retention_rule": "Raw inputs and outputs stay in this project for a year.",
    },
    "pilot.versions": {
        "instruction": "Rating guide 3",
        "data_schema": "Draft schema 5",
        "model": "Example model 4, June snapshot",
        "prompt": "Support prompt 14",
        "parser": "Citation parser 1.6",
        "tool": "Help desk connector 2.3",
        "index": "Help centre build 212",
        "post_processing": "Abstain below 60% confidence",
    },
    "pilot.lanes": {
        "citation": {
            "unit": "One cited claim in a draft",
            "error_kind": "missed",
            "error_class": "unsupported",
            "error_limit": 0.25,
            "least_coverage": 0.9,
            "threshold": 0.8,
            "confidence_is_probability": True,
        },
        "tone": {
            "unit": "One draft. Drafts of one ticket form a cluster",
            "error_kind": "missed",
            "error_class": "offensive",
            "error_limit": 0.35,
        },
        "privacy": {"unit": "One draft, each from another ticket", "error_limit": 0.05},
        "language": {
            "unit": "One draft. Drafts of one ticket form a cluster",
            "error_limit": 0.25,
        },
    },
    "pilot.adjudication_rule": "majority",
    "pilot.shift_limit": 0.2,
    "pilot.assumptions": {"representative": True, "independent": True, "prevalence_known": True},
}


def concluded(review_date: date) -> dict[str, Any]:
    shared = {
        "owner": OWNER,
        "appeal_path": "An agent marks a verdict as wrong, and the quality lead rules on it.",
        "review_date": review_date,
        "change_triggers": "A new model, prompt, parser or index, or a new kind of ticket.",
    }
    return {
        "pilot.stops.compromise": {
            "raised": False,
            "by": CONSULTANT,
            "reason": "One padded draft passed the check. Nothing was sent, read or changed.",
        },
        "pilot.decisions.citation": {
            **shared,
            "decision": "advisory",
            "evidence": "Misses are within the limit, and agents with the verdict did better.",
            "limitations": "Agents often follow a wrong verdict. Padding can mislead the check.",
            "uncertainty": "Few verdicts were wrong, so reliance on them is known only roughly.",
            "monitoring": "Each week, fifty passed drafts are rated blind.",
        },
        "pilot.decisions.tone": {
            **shared,
            "decision": "shadow",
            "evidence": "The estimate of misses is within the limit, but its interval is not.",
            "limitations": "Letters and social posts are too few to judge apart.",
            "uncertainty": "The test held few offensive drafts.",
            "monitoring": "Verdicts are logged unseen, and rated each month.",
        },
        "pilot.decisions.privacy": {
            **shared,
            "decision": "advisory",
            "evidence": "No answer was wrong, and the zero-failure bound is within the limit.",
            "limitations": "Few drafts exposed anything.",
            "uncertainty": "The bound is on wrong answers of either kind, and not on misses.",
            "monitoring": "Each week, fifty passed drafts are rated blind.",
        },
        "pilot.decisions.language": {
            **shared,
            "decision": "shadow",
            "evidence": "No answer was wrong, but the drafts came from few tickets.",
            "limitations": "Drafts of one ticket are alike, so no zero-failure bound is given.",
            "uncertainty": "The interval is wide.",
            "monitoring": "Verdicts are logged unseen, and rated each month.",
        },
    }
