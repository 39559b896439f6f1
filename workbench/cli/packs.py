"""Commands that write and check packs."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from workbench.base.errors import Refusal
from workbench.base.file_names import InFolder
from workbench.base.formatting import day, moment
from workbench.cli.console import aside, say, say_json, showing_progress, warn
from workbench.cli.projects import AsJson, Floor, Folder, OneTimeKey, open_project
from workbench.document.tone import Tone

if TYPE_CHECKING:
    from workbench.pack.verification import Verification

_ANSWERS = {True: ("yes", Tone.GOOD), False: ("NO", Tone.BAD), None: ("not checked", Tone.MUTED)}

OutputChoice = Literal["docx", "coverage-csv", "coverage-xlsx", "economics-xlsx", "plan"]
CustomersEdition = Annotated[
    bool,
    typer.Option(
        "--raw", help="The customer's edition, which is not scrubbed and stays with them."
    ),
]


def export(
    folder: Folder,
    out: Annotated[Path, typer.Option(metavar="PATH", help="A new folder, or a new .zip.")],
    raw: CustomersEdition = False,
    both: Annotated[
        bool, typer.Option("--both", help="Write both editions into the folder PATH.")
    ] = False,
    one_time_key: OneTimeKey = False,
    timestamp_url: Annotated[
        str, typer.Option(metavar="URL", help="Ask this RFC 3161 authority for a timestamp.")
    ] = "",
    without_economics: Annotated[
        bool, typer.Option("--without-economics", help="Leave the economics out, for a reviewer.")
    ] = False,
) -> None:
    """Write the signed report and its pack: the reviewer's edition by default. Never overwrites."""
    from workbench.report import pdf

    if both and (raw or out.suffix.lower() == ".zip"):
        raise Refusal("--both writes two packs into a folder. Give it no --raw and no .zip.")
    # Its child loads the layout's libraries while this process loads its own.
    with pdf.warmed_up() as typesetter:
        from workbench.actions.exporting.export import ExportOptions, Order, export_packs
        from workbench.actions.signed_results import expired_on
        from workbench.report.edition import edition_name

        options = ExportOptions(raw, one_time_key, timestamp_url, without_economics)
        orders = [Order(options, InFolder(out) if both else out)]
        if both:
            customers = ExportOptions(True, one_time_key, timestamp_url)
            orders.insert(0, Order(customers, InFolder(out)))
        with open_project(folder) as session, showing_progress() as progress:
            packs = export_packs(session, orders, typesetter, progress, warn)
    signed = packs[0].about.recommendation
    verdict = signed.label.lower() if signed else "DRAFT, not signed off"
    if expired_on(session.assessment):
        verdict += ", EXPIRED"
    for pack in packs:
        say(f"Wrote the {edition_name(pack.about.raw)} {pack.path} ({verdict})")
        say(f"Two-page summary: {pack.summary}")
        say(f"Report: {pack.report}")


def write(
    folder: Folder,
    kind: Annotated[OutputChoice, typer.Argument(help="Which file.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to write it.")],
    raw: CustomersEdition = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file.")] = False,
) -> None:
    """Write an unsigned working file: the plan, the report as DOCX, coverage or economics."""
    from workbench.actions.exporting.working_files import OutputKind, write_output
    from workbench.report.edition import edition_name

    with open_project(folder, write=False) as session, showing_progress() as progress:
        written = write_output(session, OutputKind(kind), out, raw, progress, overwrite=overwrite)
    warn(*written.warnings)
    say(f"Wrote the {edition_name(raw)} {out}")
    if kind == "plan" and not raw:
        aside("It has placeholders for names. For the customer's edition, give --raw.")


def verify(
    pack: Annotated[Path, typer.Argument(help="A pack's folder or ZIP, or its report PDF.")],
    trust: Annotated[
        list[Path] | None,
        typer.Option(metavar="CERT", help="The signer's certificate, or its authority's."),
    ] = None,
    require: Annotated[
        Floor | None,
        typer.Option(help="Exit 1 on anything less, or if draft, expired or not reproduced."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Check a pack offline: intact, signed, signer trusted, figures reproduced."""
    from workbench.model.project.decision import Recommendation
    from workbench.pack.verify import verify as verify_pack
    from workbench.vault.certificates import read_certificates

    trusted = [certificate for path in trust or () for certificate in read_certificates(path)]
    with showing_progress() as progress:
        result = verify_pack(pack, trusted, progress)
    if as_json:
        say_json(result.to_json())
    else:
        print_verification(result)
    if require and (shortfall := result.shortfall(Recommendation(require))):
        aside(f"Required {require}, but {shortfall}.")
        raise typer.Exit(1)
    if not result.passed:
        raise typer.Exit(1)


def accept(
    folder: Folder,
    report: Annotated[Path, typer.Argument(help="The PDF that the customer countersigned.")],
) -> None:
    """Check both signatures of a returned report, and record the customer's acceptance."""
    from workbench.actions.acceptance import record_countersignature
    from workbench.pack.verify import verify as verify_pack

    with open_project(folder) as session:
        accepted = record_countersignature(session, verify_pack(report))
    say(f"Recorded that {accepted.name} accepted the report on {day(accepted.date)}.")
    say(f"Their fingerprint: {accepted.fingerprint}")
    say("A certificate can claim any name, so compare that with them. Keep the file.")


def print_verification(result: "Verification", *, brief: bool = False) -> None:
    from workbench.pack.verification import ANSWERS

    for caution in result.cautions():
        say((caution, Tone.WARN))
    for difference in result.differences:
        say(("Difference: ", Tone.WARN), difference)
    for answer, label in ANSWERS.items():
        say(f"{label + ':':<20}", _ANSWERS[getattr(result, answer)])
    for problem in result.problems:
        say(("Problem: ", Tone.BAD), problem)
    if result.passed and result.about and result.about.recommendation:
        say(f"{'Recommendation:':<20}", (result.about.recommendation.label, Tone.PLAIN))
    if result.stage:
        say(f"{'Allows:':<20}{result.stage.label}")
    if second := result.countersignature:
        say(f"{'Countersigned by:':<20}{second.describe()}")
    if not brief:
        _print_details(result)


def _print_details(result: "Verification") -> None:
    from workbench.pack.verification import ATTESTED
    from workbench.vault.certificates import fingerprint, holder

    if result.certificate:
        say(f"{'Signer:':<20}{holder(result.certificate)}")
        say(f"{'Fingerprint:':<20}{fingerprint(result.certificate)}")
    if result.timestamp:
        say(f"{'Timestamped by:':<20}{result.timestamp} (the authority itself is not checked)")
    if second := result.countersignature:
        say(f"{'Their fingerprint:':<20}{fingerprint(second.certificate)}")
    if result.archived_at:
        say(f"{'Archive timestamp:':<20}{moment(result.archived_at)}")
    if result.reproduced:
        say("Attested by the signer, and not recomputed:")
        for line in ATTESTED:
            say(f"  - {line}")
