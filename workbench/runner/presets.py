"""Ready-made settings for known tools. They fill only what is left empty, and name no host."""

import json

from workbench.base.errors import Refusal
from workbench.model.project.running import Campaign, Reach, ReplyPaths, Target, Tool, Verb

FLOW_STAYS_LOCAL = {
    "OPENADAPT_NO_OUTBOUND": "1",
    "DO_NOT_TRACK": "1",
    "OPENADAPT_TELEMETRY": "0",
    "OPENADAPT_FLOW_NO_AUTO_INSTALL": "1",
    "OPENADAPT_FLOW_REPORT_RUN": "0",
}

_INSTRUCTION = (
    "Reply with one JSON object and nothing else. Its keys are: answer (the answer or decision "
    "alone), refused (true if the evidence is not enough to answer, else false), confidence "
    "(from 0 to 1), sources (the ids of the sources used, best first) and justification."
)
_MESSAGE = "choices.0.message"
OPENAI_REPLY = ReplyPaths(
    refusal_message=f"{_MESSAGE}.refusal",
    **{
        name: f"{_MESSAGE}.content.{name}"
        for name in ("answer", "refused", "confidence", "sources", "justification")
    },
)


def campaign_with_preset(campaign: Campaign) -> Campaign:
    if campaign.tool is not Tool.FLOW or not campaign.cases:
        return campaign
    filled: dict[str, object] = {"environment": FLOW_STAYS_LOCAL | campaign.environment}
    if not campaign.command:
        flow = campaign.flow
        if not (campaign.bundle and flow.url and flow.program):
            raise Refusal(
                "The openadapt-flow preset needs the engine's program, the bundle's folder and "
                "the address of the application."
            )
        replay = (flow.program, "replay", "{{bundle}}", "--run-dir", "{{run_dir}}")
        filled |= {"command": (*replay, "--url", flow.url), "parameter_flag": "--param"}
    return campaign.model_copy(update=filled)


def target_with_preset(target: Target) -> Target:
    if target.via is not Reach.OPENAI:
        return target
    if not (target.model or target.request):
        raise Refusal("An OpenAI-compatible endpoint needs the name of its model.")
    messages = [
        {"role": "system", "content": _INSTRUCTION},
        {"role": "user", "content": "{{input}}\n\n{{sources}}"},
    ]
    body = {"model": target.model, "messages": messages, "response_format": {"type": "json_object"}}
    # Someone who says where the answer is has another form of reply in mind.
    reply = {} if target.reply.answer else OPENAI_REPLY.dump_non_defaults()
    return target.model_copy(
        update={
            "verb": Verb.POST,
            "request": target.request or json.dumps(body),
            "reply": ReplyPaths(**reply | target.reply.dump_non_defaults()),
        }
    )
