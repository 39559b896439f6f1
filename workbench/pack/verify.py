"""Checking a pack, or its report alone: intact, signed, signer trusted, figures reproduced."""

import itertools
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from cryptography import x509
from pydantic import ValidationError

from workbench.base.errors import Refusal, refusing_os_errors
from workbench.base.files import sha256_bytes
from workbench.base.jsonio import parse_json
from workbench.base.limits import MAX_DOCUMENT_BYTES
from workbench.base.progress import Progress
from workbench.base.records import describe_invalid
from workbench.decision.assessment import RULES, Assessment, assess
from workbench.decision.summary import to_json
from workbench.pack import format as names
from workbench.pack.format import PACK_VERSION, About
from workbench.pack.opened import OpenedPack
from workbench.pack.payload import run_folder
from workbench.pack.reproduce import differences
from workbench.pack.signature_checks import PdfCheck, chains_to, check_pdf, detached_problem
from workbench.pack.verdict import Verification
from workbench.project.facts import Facts
from workbench.project.journal import from_lines
from workbench.project.versions import NewerFormat
from workbench.vault import trust
from workbench.vault.certificates import fingerprint, holder, parse_certificates

_LINE = re.compile(r"([0-9a-f]{64})  (.+)")
_NEEDED = (names.DECLARATION, names.MANIFEST, names.REPORT, names.SIGNER)
_MOST_NAMED = 20


def verify(
    path: Path, trusted: Sequence[x509.Certificate] = (), progress: Progress | None = None
) -> Verification:
    """`trusted` holds signers' own certificates, or those of the authorities that issue them."""
    with refusing_os_errors(f"read {path}"):
        if not path.exists():
            raise Refusal(f"{path} does not exist.")
        if path.is_file() and _is_pdf(path):
            return _verify_report(path, trusted)
        try:
            pack = OpenedPack(path)
        except Refusal as refusal:
            if not _starts_with(path, b"PK") or "not an evidence pack" in str(refusal):
                raise
            return Verification(intact=False, problems=[str(refusal)])
        with pack:
            return verify_opened(pack, trusted, progress or Progress())


def _starts_with(path: Path, start: bytes) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return stream.read(len(start)) == start


def _is_pdf(path: Path) -> bool:
    return path.suffix.lower() == ".pdf" or _starts_with(path, b"%PDF")


@contextmanager
def _failing(result: Verification, answer: str) -> Iterator[None]:
    """What cannot be read fails the check that needed it, and the other checks go on."""
    try:
        yield
    except NewerFormat as refusal:
        result.fail("reproduced", str(refusal))  # It is no sign of a change.
    except Refusal as refusal:
        result.fail(answer, str(refusal))


def _verify_report(path: Path, trusted: Sequence[x509.Certificate]) -> Verification:
    if path.stat().st_size > MAX_DOCUMENT_BYTES:
        raise Refusal(f"{path} is too large to be a report.")
    content = path.read_bytes()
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
    _check_trust(result, pdf.certificates, trusted)
    return result


def verify_opened(
    pack: OpenedPack, trusted: Sequence[x509.Certificate], progress: Progress
) -> Verification:
    result = Verification(intact=True, signed=True)
    listed = _check_hashes(pack, result, progress)
    progress.report("Checking the signatures")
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
    _check_trust(result, certificates, trusted)

    progress.report("Computing the assessment again")
    result.reproduced = True
    with _failing(result, "reproduced"):
        _reproduce(pack, result, listed)
    return result


def _read_manifest(pack: OpenedPack, name: str) -> dict[str, str]:
    hashes = {}
    for number, line in enumerate(pack.read(name).decode(errors="replace").splitlines(), start=1):
        match = _LINE.fullmatch(line)
        if match is None or match[2] in hashes:
            raise Refusal(f"{name}, line {number}: it is not a hash and a file name.")
        # The report is bound to the manifest alone, so nothing else may speak for the payload.
        if match[2].startswith("data/") != (name == names.MANIFEST):
            raise Refusal(f"{name}, line {number}: {match[2]} does not belong in this list.")
        hashes[match[2]] = match[1]
    return hashes


def _check_hashes(pack: OpenedPack, result: Verification, progress: Progress) -> dict[str, str]:
    listers: dict[str, str] = {}
    listed: dict[str, str] = {}
    whole = True
    for name in (names.MANIFEST, names.TAG_MANIFEST):
        try:
            hashes = _read_manifest(pack, name)
        except Refusal as refusal:
            result.fail("intact", str(refusal))
            whole = False
            continue
        listed |= hashes
        listers |= dict.fromkeys(hashes, name)

    problems = [f"{path}: {reason}." for path, reason in pack.strays.items()]
    for path in progress.track("Checking hashes", listed):
        try:
            if path not in pack.paths:
                problems.append(f"{path}: it is missing.")
            elif pack.sha256(path) != listed[path]:
                problems.append(
                    f"{path}: it has changed; its hash is not the one in {listers[path]}."
                )
        except Refusal as refusal:
            problems.append(str(refusal))
    if whole:
        added = pack.paths - listed.keys() - {names.TAG_MANIFEST, names.SIGNATURE}
        problems += [f"{path}: it was added; no manifest lists it." for path in sorted(added)]
        unsigned = (name for name in _NEEDED if listers.get(name) != names.TAG_MANIFEST)
        problems += [f"{name}: {names.TAG_MANIFEST} does not list it." for name in unsigned]
    if names.SIGNATURE not in pack.paths:
        problems.append(f"{names.SIGNATURE}: it is missing.")
    _fail_with(result, "intact", problems)
    return listed


def _fail_with(result: Verification, answer: str, problems: Sequence[str]) -> None:
    for problem in problems[:_MOST_NAMED]:
        result.fail(answer, problem)
    if len(problems) > _MOST_NAMED:
        result.fail(answer, f"There are {len(problems) - _MOST_NAMED:,} more such problems.")


def _take_pdf(result: Verification, pdf: PdfCheck, name: str) -> None:
    result.signed_at, result.timestamp = pdf.signed_at, pdf.timestamp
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
    if pdf.attachments.get(names.MANIFEST) != manifest:
        result.fail(
            "intact",
            f"{names.REPORT}: it was signed for another {names.MANIFEST}. It belongs to another "
            "pack, or the manifest was made again.",
        )
    elif pdf.attachments.get(names.ATTACHED_ABOUT) != pack.read(names.ABOUT):
        result.fail("intact", f"{names.REPORT}: it describes another pack than {names.ABOUT}.")


def _check_trust(
    result: Verification,
    certificates: Sequence[x509.Certificate],
    trusted: Sequence[x509.Certificate],
) -> None:
    own = result.certificate
    if trusted and not (own and result.signed):
        result.fail("trusted", "With no valid signature, there is no signer to trust.")
    elif trusted and own:
        result.trusted = chains_to(certificates, trusted, result.signed_at)
        if not result.trusted:
            result.problems.append(
                f"The signer, {holder(own)} ({fingerprint(own)[:16]}…), is not the trusted "
                f"{holder(trusted[0])} ({fingerprint(trusted[0])[:16]}…), nor issued by it."
            )
    elif own and result.signed and trust.is_remembered(own):
        result.trusted = True


def _about(content: bytes) -> About:
    try:
        data = parse_json(content)
    except Refusal as error:
        raise Refusal(f"{names.ABOUT}: {error}.") from error
    version = data.get("format_version") if isinstance(data, dict) else None
    if isinstance(version, int) and version > PACK_VERSION:
        raise NewerFormat(f"The pack has format version {version}. It needs a newer workbench.")
    try:
        return About.model_validate(data)
    except ValidationError as error:
        raise Refusal(f"{names.ABOUT}: {describe_invalid(error)}.") from error


def _recompute(pack: OpenedPack, about: About) -> Assessment:
    if about.rules_version not in RULES:
        raise Refusal(
            f"The pack was assessed under rules version {about.rules_version}, which this "
            "workbench does not know. It needs a newer workbench."
        )
    try:
        return assess(Facts.model_validate_json(pack.read(names.FACTS)), about.rules_version)
    except ValidationError as error:
        raise Refusal(f"{names.FACTS}: {describe_invalid(error)}.") from error
    except (ArithmeticError, LookupError, ValueError) as error:
        raise Refusal(f"{names.FACTS}: its facts do not fit together.") from error


def _reproduce(pack: OpenedPack, result: Verification, listed: dict[str, str]) -> None:
    result.about = about = _about(pack.read(names.ABOUT))
    result.assessment = assessment = _recompute(pack, about)
    from_lines(pack.read(names.JOURNAL), names.JOURNAL)
    content = pack.read(names.ASSESSMENT)
    try:
        packed = parse_json(content)
    except Refusal as error:
        raise Refusal(f"{names.ASSESSMENT}: {error}.") from error
    found = itertools.islice(differences(packed, to_json(assessment)), 10 * _MOST_NAMED)
    problems = [f"{names.ASSESSMENT} does not follow from the facts: {item}." for item in found]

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


def _unaccounted_reports(assessment: Assessment, listed: dict[str, str]) -> list[str]:
    """In a raw pack, the run reports and the runs in the facts must be the same ones."""
    packed = {
        p: sha for p, sha in listed.items() if re.fullmatch(r"data/runs/[^/]+/report\.json", p)
    }
    runs = (run for run in assessment.facts.evidence.runs if run.report_sha256)
    known = {f"{run_folder(run.id)}/report.json": run.report_sha256 for run in runs}
    return [
        f"{path}: it is not the report that the facts give for this run."
        for path in sorted({*packed, *known})
        if packed.get(path) != known.get(path)
    ]
