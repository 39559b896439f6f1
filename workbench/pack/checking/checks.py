"""The checks of a pack or a report: intact, signed, signer trusted, figures reproduced."""

import io
import itertools
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from cryptography import x509

from workbench.base.errors import Refusal
from workbench.base.files import sha256_bytes
from workbench.base.jsonio import parse_json_file
from workbench.base.limits import OverLimit, read_document
from workbench.base.progress import Progress
from workbench.base.records import refusing_invalid
from workbench.decision.assessment import Assessment, assess, refuse_newer_rules
from workbench.decision.assessment_json import to_json
from workbench.decision.signed_result import SignedResult, as_signed
from workbench.model.facts import Facts
from workbench.model.journal import from_lines
from workbench.model.migrations import NewerFormat
from workbench.pack import format as names
from workbench.pack.assessment_file import assessment_file
from workbench.pack.checking.hash_checks import Manifests
from workbench.pack.checking.signature_checks import (
    PdfCheck,
    chains_to,
    check_pdf,
    detached_problem,
)
from workbench.pack.format import PACK_VERSION, PackInfo
from workbench.pack.opened import OpenedPack
from workbench.pack.payload import run_folder
from workbench.pack.reproduce import detail_differences, differences
from workbench.pack.summary import summarised
from workbench.pack.verification import Verification
from workbench.vault import trust
from workbench.vault.certificates import fingerprint, holder, is_for_signing, parse_certificates

_MOST_NAMED = 20
_RUN_REPORT = re.compile(r"data/runs/[^/]+/report\.json")


@contextmanager
def _failing(result: Verification, answer: str) -> Iterator[None]:
    """Turn a refusal into a failure of the check that needed the file. Other checks go on."""
    try:
        yield
    except OverLimit:
        raise
    except NewerFormat as refusal:
        result.fail("reproduced", str(refusal))  # It is no sign of a change.
    except Refusal as refusal:
        result.fail(answer, str(refusal))


def check_report_alone(path: Path, trusted: Sequence[x509.Certificate]) -> Verification:
    content = read_document(path)
    pdf = check_pdf(content)
    result = Verification(signed=True, report_sha256=sha256_bytes(content))
    _take_pdf(result, pdf, path.name)
    result.intact = False if pdf.changed else (True if pdf.certificates else None)
    if not pdf.problem:
        with _failing(result, "intact"):
            if not {names.MANIFEST, names.ATTACHED_ABOUT} <= pdf.attachments.keys():
                raise Refusal(f"{path.name}: it is signed, but is no report of this workbench.")
            result.manifest_sha256 = sha256_bytes(pdf.attachments[names.MANIFEST])
            result.about = _about(pdf.attachments[names.ATTACHED_ABOUT])
            result.summary_of = summarised(pdf.attachments)
    _check_trust(result, pdf.certificates, trusted)
    return result


def check_pack(
    pack: OpenedPack, trusted: Sequence[x509.Certificate], progress: Progress
) -> Verification:
    result = Verification(intact=True, signed=True, reproduced=True)
    manifests = Manifests(pack)
    progress.report("Checking the signatures")
    _check_signatures(pack, result, trusted)
    progress.report("Computing the assessment again")
    with _failing(result, "reproduced"):
        _reproduce(pack, result, manifests.listed)
    # A report that was countersigned where it lay still begins with the file that is listed.
    checked = {names.REPORT: result.report_sha256} if result.later else {}
    changed = manifests.problems(progress, checked)
    result.report_was_extended = bool(checked)
    result.not_covered = manifests.unlisted.from_browsing
    # A changed file explains most other problems, so it is named first.
    others, result.problems = result.problems, []
    _fail_with(result, "intact", changed)
    result.problems += [problem for problem in others if problem not in result.problems]
    return result


def _check_signatures(
    pack: OpenedPack, result: Verification, trusted: Sequence[x509.Certificate]
) -> None:
    certificates: list[x509.Certificate] = []
    with _failing(result, "signed"):
        certificates = parse_certificates(pack.read(names.SIGNER), names.SIGNER)
        result.certificate = certificates[0]
        problem = detached_problem(
            pack.read(names.TAG_MANIFEST), pack.read(names.SIGNATURE), certificates
        )
        if problem:
            result.fail("signed", f"{names.SIGNATURE}: {problem}.")
    with _failing(result, "signed"):
        _check_report(pack, result)
        if names.SUMMARY in pack.paths and result.passed:
            _check_summary(pack, result)
    _check_trust(result, certificates, trusted)


def _fail_with(result: Verification, answer: str, problems: Sequence[str]) -> None:
    for problem in problems[:_MOST_NAMED]:
        result.fail(answer, problem)
    if len(problems) > _MOST_NAMED:
        result.fail(answer, f"There are {len(problems) - _MOST_NAMED:,} more such problems.")


def _take_pdf(result: Verification, pdf: PdfCheck, name: str) -> None:
    result.signed_at, result.timestamp, result.later = pdf.signed_at, pdf.timestamp, pdf.later
    result.report_sha256 = pdf.certified_sha256 or result.report_sha256
    if pdf.problem:
        result.fail("signed", f"{name}: {pdf.problem}.")
    if pdf.certificates and not pdf.changed:
        result.certificate = result.certificate or pdf.certificates[0]


def _check_report(pack: OpenedPack, result: Verification) -> None:
    content, manifest = pack.read(names.REPORT), pack.read(names.MANIFEST)
    result.report_sha256, result.manifest_sha256 = sha256_bytes(content), sha256_bytes(manifest)
    pdf = check_pdf(content)
    _take_pdf(result, pdf, names.REPORT)
    if pdf.problem:
        return
    if pdf.certificates[0] != result.certificate:
        result.fail("signed", f"{names.REPORT}: another key than {names.SIGNER} signed it.")
    if summarised(pdf.attachments):
        result.fail("intact", f"{names.REPORT}: it is a summary, and not the full report.")
    if pdf.attachments.get(names.MANIFEST) != manifest:
        result.fail(
            "intact",
            f"{names.REPORT}: it was signed for another {names.MANIFEST}. It belongs to another "
            "pack, or the manifest was made again.",
        )
    elif pdf.attachments.get(names.ATTACHED_ABOUT) != pack.read(names.ABOUT):
        result.fail("intact", f"{names.REPORT}: it describes another pack than {names.ABOUT}.")


def _check_summary(pack: OpenedPack, result: Verification) -> None:
    pdf = check_pdf(pack.read(names.SUMMARY))
    if pdf.problem:
        result.fail("signed", f"{names.SUMMARY}: {pdf.problem}.")
    elif pdf.certificates[0] != result.certificate:
        result.fail("signed", f"{names.SUMMARY}: another key than {names.SIGNER} signed it.")
    elif summarised(pdf.attachments) != result.report_sha256:
        result.fail("intact", f"{names.SUMMARY}: it does not summarise this {names.REPORT}.")


def _check_trust(
    result: Verification,
    certificates: Sequence[x509.Certificate],
    trusted: Sequence[x509.Certificate],
) -> None:
    own = result.certificate
    if trusted and not (own and result.signed):
        result.fail("trusted", "With no valid signature, there is no signer to trust.")
    elif trusted and own and not is_for_signing(own):
        result.fail("trusted", f"The certificate of {holder(own)} is not issued for signing.")
    elif trusted and own:
        result.trusted = chains_to(certificates, trusted, result.signed_at)
        if not result.trusted:
            result.problems.append(
                f"The signer, {holder(own)} ({fingerprint(own)[:16]}…), is not the trusted "
                f"{holder(trusted[0])} ({fingerprint(trusted[0])[:16]}…), nor issued by it."
            )
    elif own and result.signed and trust.is_remembered(own):
        result.trusted = True


def _about(content: bytes) -> PackInfo:
    data = parse_json_file(content, names.ABOUT)
    version = data.get("format_version") if isinstance(data, dict) else None
    if isinstance(version, int) and version > PACK_VERSION:
        raise NewerFormat(f"The pack has format version {version}. It needs a newer workbench.")
    with refusing_invalid(names.ABOUT):
        return PackInfo.model_validate(data)


def _recompute(pack: OpenedPack, about: PackInfo) -> Assessment:
    refuse_newer_rules(about.rules_version, "The pack was assessed")
    data = parse_json_file(pack.read(names.FACTS), names.FACTS)
    try:
        with refusing_invalid(names.FACTS):
            return assess(Facts.model_validate(data))
    except (ArithmeticError, LookupError, ValueError) as error:
        raise Refusal(f"{names.FACTS}: its facts do not fit together.") from error


def _reproduce(pack: OpenedPack, result: Verification, listed: dict[str, str]) -> None:
    result.about = about = _about(pack.read(names.ABOUT))
    result.assessment = assessment = _recompute(pack, about)
    from_lines(pack.read(names.JOURNAL), names.JOURNAL)
    content = pack.read(names.ASSESSMENT)
    problems: list[str] = []
    if about.rules_version == assessment.rules_version:
        problems += _departures(content, assessment)
    else:
        packed = parse_json_file(content, names.ASSESSMENT)
        assessment = as_signed(assessment, SignedResult.parse(content, names.ASSESSMENT))
        result.assessment = assessment
        said = (packed.get("rules_version"), packed.get("draft"), packed.get("recommendation"))
        if said != (about.rules_version, assessment.is_draft, assessment.recommendation):
            problems.append(f"{names.ASSESSMENT} gives another decision than the rest of the pack.")
        signed = assessment.project.sign_off
        if signed and not about.draft and signed.rules_version > about.rules_version:
            problems.append(f"{names.ABOUT} claims earlier rules than those of the sign-off.")
        result.differences = _earlier_differences(packed, assessment)
        if result.differences:
            result.reproduced = None
    project = assessment.project
    claimed = (about.draft, about.recommendation, about.expires, about.synthetic)
    signed_off = None if assessment.is_draft else assessment.recommendation
    if claimed != (assessment.is_draft, signed_off, project.decision.expires, project.synthetic):
        problems.append(
            f"The decision in {names.ABOUT} and the report does not follow from the facts."
        )
    if about.without_economics != (assessment.facts.withheld_economics is not None):
        problems.append(
            f"{names.ABOUT} and the facts differ on whether the economics are withheld."
        )
    if about.raw:
        problems += _unaccounted_reports(assessment, listed)
    _fail_with(result, "reproduced", problems)


def _departures(content: bytes, assessment: Assessment) -> Iterator[str]:
    packed = io.BytesIO(content)
    is_alike = all(packed.read(len(piece)) == piece for piece in assessment_file(assessment))
    if is_alike and not packed.read(1):  # As a rule it is, and then needs no parsing.
        return
    found = differences(parse_json_file(content, names.ASSESSMENT), to_json(assessment))
    for item in itertools.islice(found, 10 * _MOST_NAMED):
        yield f"{names.ASSESSMENT} does not follow from the facts: {item}."


def _earlier_differences(packed: dict[str, Any], assessment: Assessment) -> list[str]:
    """Describe how today's rules depart from a result of earlier ones."""
    if assessment.rule_changes:
        return list(assessment.rule_changes.differences)
    found = itertools.islice(detail_differences(packed, to_json(assessment)), _MOST_NAMED)
    return [f"In {names.ASSESSMENT}, {item}." for item in found]


def _unaccounted_reports(assessment: Assessment, listed: dict[str, str]) -> list[str]:
    """In a raw pack, the run reports and the runs in the facts must be the same ones."""
    packed = {path: listed[path] for path in filter(_RUN_REPORT.fullmatch, listed)}
    runs = (run for run in assessment.facts.evidence.runs if run.report_sha256)
    known = {f"{run_folder(run.id)}/report.json": run.report_sha256 for run in runs}
    return [
        f"{path}: it is not the report that the facts give for this run."
        for path in sorted({*packed, *known})
        if packed.get(path) != known.get(path)
    ]
