"""Commands that make, fill and read a project."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from workbench.base.errors import Refusal
from workbench.base.formatting import day
from workbench.base.shell import own_command
from workbench.cli.console import aside, say, say_json, showing_progress, warn
from workbench.document.tone import Tone

if TYPE_CHECKING:
    from workbench.actions.session import Session
    from workbench.decision.assessment import Assessment

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The project's folder.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else.")]
OneTimeKey = Annotated[
    bool, typer.Option("--one-time-key", help="Sign with a key that is never stored.")
]
KindChoice = Literal["workflow", "assistant"]
Floor = Literal["go", "go-with-conditions"]
Signable = Literal["go", "go-with-conditions", "no-go"]


def open_project(folder: Path, *, write: bool = True, assess_later: bool = False) -> "Session":
    from workbench.actions.exporting.retention import retention_warnings
    from workbench.actions.session import Session

    session = Session.open(folder, write=write, assess_later=assess_later)
    if session.notice:
        warn(session.notice)
    warn(*retention_warnings(session))
    return session


@contextmanager
def naming_triggers(
    session: "Session", paths: Sequence[Path] = (), kind: str = ""
) -> Iterator[None]:
    """Warn of each trigger that the change within fires, with the commands that follow from it."""
    before, was_signed = session.assessment.facts, not session.assessment.is_draft
    yield
    if not before.history.signed:
        return
    from workbench.actions.rounds.new_round import newly_fired, place_for_next, signed_values
    from workbench.decision.triggers import describe_all

    facts, folder = session.assessment.facts, session.folder.path
    if not (fired := newly_fired(before, facts)):
        return
    command = ["new-round", folder, place_for_next(session), *paths]
    if kind and paths:
        command += ["--as", kind]
    warn(
        f"Requalification triggers fired: {describe_all(fired)}. The evidence that was signed "
        "off does not cover this. To start a new round:"
    )
    aside("  ", own_command(*command))
    if paths and was_signed:
        aside("The import has voided the sign-off here. To have the round as it was signed:")
        copy = f"{folder.resolve()}-signed"
        aside("  ", own_command("signed-copy", folder, copy))
    if restored := signed_values(facts):
        aside("After that, to put the signed values back here:")
        for key, value in restored.items():
            aside("  ", own_command("set", folder, ".".join(key), value))


@contextmanager
def naming_rulings(session: "Session") -> Iterator[None]:
    """Warn of what the change within costs as a ruling, and of each first answer that binds."""
    from workbench.actions.rulings import describe_staying, runs_that_stay
    from workbench.decision.ruling_cost import binding_answers

    before = session.assessment
    yield
    after = session.assessment
    warn_of_cost(before, after)
    warn(*binding_answers(before, after))
    chosen = after.sprint.binding.chosen
    if chosen and (staying := runs_that_stay(before.sprint, chosen.bundle.contract)):
        warn(f"{describe_staying(staying)} If one did run this bundle, set its runs.ID.bundle.")


def warn_of_cost(before: "Assessment", after: "Assessment") -> None:
    from workbench.decision.ruling_cost import ruling_cost

    if cost := ruling_cost(before, after):
        warn(f"{cost.headline}.")
        for line in cost.describe():
            aside("  ", line)


def new(
    folder: Folder,
    sample: Annotated[str, typer.Option(metavar="NAME", help="Start as this sample.")] = "",
    kind: Annotated[KindChoice | None, typer.Option(help="What is being qualified.")] = None,
) -> None:
    """Make a project."""
    from workbench.actions.session import Session
    from workbench.model.project.project import Kind

    if sample:
        from workbench.samples.build import create_sample

        if kind:
            warn("A sample has its own kind, so --kind was not used.")
        with showing_progress() as progress:
            create_sample(sample, folder, progress)
    else:
        Session.create(folder, Kind(kind or Kind.WORKFLOW)).close()
    say(f"Made {'the synthetic sample' if sample else 'the project'} {folder}")


def set_key(
    folder: Folder,
    key: Annotated[str, typer.Argument(help="A dotted key, such as identification.customer.")],
    value: Annotated[
        list[str],
        typer.Argument(
            help="Text, a number, a date or JSON, or FIELD=VALUE for each field of a record. "
            "Empty resets it."
        ),
    ],
) -> None:
    """Write one key, checked like an edit in the window."""
    from workbench.actions.get_set import set_value

    with open_project(folder) as session, naming_triggers(session), naming_rulings(session):
        was_signed = not session.assessment.is_draft
        set_value(session, key, *value)
        if was_signed and session.assessment.is_draft:
            warn("This change voids the sign-off.")


def get_key(
    folder: Folder,
    key: Annotated[str, typer.Argument(help="A dotted key. Without one, everything.")] = "",
    as_json: AsJson = False,
) -> None:
    """Print one key: text as it is, anything else as JSON."""
    from workbench.actions.get_set import get_value

    with open_project(folder, write=False) as session:
        value = get_value(session, key)
    if isinstance(value, str) and not as_json:
        say(value)
    else:
        say_json(value)


def status(
    folder: Folder,
    as_json: AsJson = False,
    require: Annotated[Floor | None, typer.Option(help="Exit 1 on anything less.")] = None,
) -> None:
    """Print the recommendation, metrics and findings."""
    import pydantic_core

    from workbench.actions.running.pending_results import left_over, left_over_notice
    from workbench.actions.signed_results import expired_on
    from workbench.cli.status_text import print_status
    from workbench.decision.assessment_json import to_json

    with open_project(folder, write=False) as session:
        assessment = session.assessment
        waiting, notice = left_over(session), left_over_notice(session)
    ended = expired_on(assessment)
    if as_json:
        # Only where they hold, so that this is otherwise the very JSON that a pack has.
        data = to_json(assessment)
        if ended:
            data["expired"] = True
        if waiting:
            data["unfinished"] = waiting
        # The standard library takes seconds to indent 100,000 runs.
        print(pydantic_core.to_json(data, indent=2, ensure_ascii=True).decode(), flush=True)
    else:
        if ended:
            say((f"EXPIRED: the qualification ended on {day(ended)}.", Tone.WARN))
        if notice:
            say((f"UNFINISHED RUN: {notice}", Tone.WARN))
        print_status(assessment)
    if not require:
        return
    if notice:
        shortfall = "a run is unfinished"
    elif ended:
        shortfall = f"the qualification expired on {day(ended)}"
    elif assessment.recommendation.value not in ("go", require):
        shortfall = f"the recommendation is {assessment.recommendation}"
    elif assessment.today.computed.value not in ("go", require):
        shortfall = f"today's rules give {assessment.today.computed}"
    else:
        return
    aside(f"Required {require}, but {shortfall}.")
    raise typer.Exit(1)


def freeze(folder: Folder) -> None:
    """Put the targets, policy and acceptance matrix on record, before trials."""
    from workbench.actions.rulings import freeze_plan

    with open_project(folder) as session:
        freeze_plan(session)
    say("The plan is frozen. Later changes print as amendments.")


def sign_off(
    folder: Folder,
    name: Annotated[str, typer.Option(help="Who signs off.")],
    role: Annotated[str, typer.Option(help="Their role.")] = "",
    recommendation: Annotated[
        Signable | None, typer.Option(help="The computed one, unless stricter.")
    ] = None,
    reason: Annotated[str, typer.Option(help="Why it is stricter.")] = "",
) -> None:
    """Sign off on the decision, so that exports are no longer drafts."""
    from workbench.actions import sign_off as signing
    from workbench.model.project.decision import Recommendation
    from workbench.report.stage_words import verdict_with_stage

    if not name.strip():
        raise Refusal("--name cannot be empty.")
    with open_project(folder) as session, showing_progress() as progress:
        chosen = Recommendation(recommendation) if recommendation else None
        signing.sign_off(session, name, role, chosen, reason, progress=progress)
    say(f"Signed off: {verdict_with_stage(session.assessment).lower()}.")
