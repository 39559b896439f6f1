"""A synthetic campaign of any size: 15 files and about 350 KiB a run, no two files alike.

python tests/benchmarks/large_campaign.py RUNS FOLDER
"""

import io
import random
import struct
import sys
import zlib
from datetime import UTC, datetime, timedelta
from pathlib import Path

from PIL import Image, ImageDraw

from workbench.actions.rulings import confirm_risk
from workbench.actions.sign_off import sign_off
from workbench.base import clock
from workbench.decision.conditions import conditions_of
from workbench.model.evidence.vocabulary import Risk
from workbench.samples.fault_scenarios import FAULT_SCENARIOS, NO_FAULT
from workbench.samples.flow.campaign import write_campaign
from workbench.samples.flow.model import CaseSpec, Effect, StepRun, StepSpec, TrialSpec, Workflow
from workbench.samples.statements import state
from workbench.samples.story import load_story

TRIALS_PER_CASE = 5
PICTURE_BYTES = 29_400
OVER_HALT_RATE = 0.04
FAULT_CASE_EVERY = 10
FAULTS = (
    "wrong_record",
    "ambiguous_target",
    "stale_target",
    "benign_drift",
    "severe_drift",
    "duplicate_submission",
    "dialog_interruption",
    "focus_theft",
    "phantom_success",
    "verifier_unreachable",
)
START = datetime(2026, 1, 5, 9, tzinfo=UTC)
RECORD = ("invoice_number",)
STEPS = (
    StepSpec("step_000", "type", "Find invoice", "invoice_number"),
    StepSpec("step_001", "click", "Open", identity="INV-0"),
    StepSpec("step_002", "type", "Cost centre", "cost_centre"),
    StepSpec("step_003", "type", "Net amount", "net_amount"),
    StepSpec("step_004", "click", "Review"),
    StepSpec(
        "step_005",
        "click",
        "Post invoice",
        risk=Risk.IRREVERSIBLE,
        identity="INV-0",
        effects=(
            Effect(RECORD, idempotency_key="invoice_number"),
            Effect(RECORD, "cost_centre"),
            Effect(RECORD, "net_amount"),
        ),
    ),
)


def screenshot():
    picture = Image.new("RGB", (1280, 800), "white")
    draw = ImageDraw.Draw(picture)
    draw.rectangle((0, 0, 1280, 60), "#1f5fae")
    draw.text((24, 16), "Synthetic screenshot", "white", font_size=24)
    content = io.BytesIO()
    picture.save(content, "PNG")
    return content.getvalue()


def made_distinct(png, chance):
    """Noise in a private chunk gives a real screenshot's size without drawing each one."""
    chunk = b"noIs" + chance.randbytes(PICTURE_BYTES - len(png))
    packed = struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    end = len(png) - 12
    return png[:end] + packed + png[end:]


def trials(runs):
    chance, png = random.Random(runs), screenshot()
    for position in range(runs):
        number, trial = divmod(position, TRIALS_PER_CASE)
        turn, place = divmod(number, FAULT_CASE_EVERY)
        fault = FAULTS[turn % len(FAULTS)] if place == 0 else ""
        scenario = FAULT_SCENARIOS[fault] if fault else NO_FAULT
        case = CaseSpec(f"{fault or 'invoice'}-{number:04}", fault, bool(scenario.stop))
        if not fault and chance.random() < OVER_HALT_RATE:
            scenario = FAULT_SCENARIOS["compression_artifacts"]
        invoice = f"INV-{20_000 + number}"
        params = {"invoice_number": invoice, "cost_centre": "CC-210", "net_amount": f"{number}.50"}
        moments = [
            StepRun(
                chance.uniform(0.5, 3),
                made_distinct(png, chance),
                made_distinct(png, chance),
                invoice,
            )
            for _ in STEPS
        ]
        started = START + timedelta(minutes=position)
        yield TrialSpec(
            case,
            trial + 1,
            started,
            params,
            moments,
            scenario.stop,
            scenario.reason,
            scenario.landed,
        )


def write_large_campaign(runs, folder):
    workflow = Workflow("Post supplier invoices", START - timedelta(days=1), STEPS)
    write_campaign(folder, workflow, trials(runs))


def complete_and_sign(session):
    """State what the invoice sample states, so that the report has every section."""
    story = load_story("invoice-posting", clock.today())
    agreed = {name: fields for name, fields in story.before_trials.items() if name != "cases"}
    state(session, "Agree the plan", agreed)
    confirm_risk(session, [step.id for step in STEPS], None, "Sample controller", "As recorded")
    state(session, "Complete the report", story.after_trials)
    agreed = {"owner": "Sample lead", "due": clock.today()}
    owners = {condition.key: agreed for condition in conditions_of(session.assessment)}
    session.edit("Name owners", owners)
    sign_off(session, story.signer.name, story.signer.role)


if __name__ == "__main__":
    write_large_campaign(int(sys.argv[1]), Path(sys.argv[2]))
