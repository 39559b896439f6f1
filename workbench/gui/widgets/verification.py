"""The result of checking a pack, as blocks."""

from workbench.base.formatting import moment, shorten
from workbench.document.blocks import Block, Bullets, Callout, Cell, Fields, Heading, Tile, Tiles
from workbench.document.tone import Tone
from workbench.pack.verification import ANSWERS, Verification
from workbench.vault.certificates import fingerprint, holder

_WORDS = {True: ("Yes", Tone.GOOD), False: ("No", Tone.BAD), None: ("Not checked", Tone.INFO)}
_MEANINGS = {
    "intact": "every file as listed",
    "signed": "report and file list",
    "trusted": "by its fingerprint",
    "reproduced": "from the pack's own facts",
}
_OF_A_REPORT_ALONE = {
    "intact": "this report only",
    "signed": "this report only",
    "reproduced": "needs the whole pack",
}
_MOST_PROBLEMS = 6


def in_groups(digits: str) -> str:
    """A hash as people read it aloud, and as a line can break it."""
    return " ".join(digits[start : start + 8] for start in range(0, len(digits), 8))


def verification_blocks(result: Verification, *, report_alone: bool = False) -> list[Block]:
    meanings = _MEANINGS | _OF_A_REPORT_ALONE if report_alone else _MEANINGS
    tiles = []
    for answer, label in ANSWERS.items():
        word, tone = _WORDS[getattr(result, answer)]
        tiles.append(Tile(label, word, meanings[answer], tone))
    blocks: list[Block] = [Tiles(tiles)]
    if result.problems:
        lines = [shorten(problem, 300) for problem in result.problems[:_MOST_PROBLEMS]]
        if len(result.problems) > _MOST_PROBLEMS:
            lines.append("There are more; the receipt lists them.")
        blocks.append(Callout(Tone.BAD, "It does not verify", "\n".join(lines)))
    if cautions := result.cautions():
        blocks.append(Callout(Tone.WARN, "", "\n".join(cautions)))
    if result.differences:
        blocks += [Heading("Where today's rules differ"), Bullets(result.differences)]
    rows: list[tuple[str, Cell | str]] = []
    if result.certificate:
        rows.append(("Signer, by its own claim", holder(result.certificate)))
        rows.append(("Fingerprint", Cell(in_groups(fingerprint(result.certificate)), mono=True)))
    if result.signed_at:
        clock = (
            f"timestamped by {result.timestamp}" if result.timestamp else "by the signer's clock"
        )
        rows.append(("Signed", f"{moment(result.signed_at)}, {clock}"))
    if second := result.countersignature:
        rows.append(("Countersigned by", second.describe()))
        digits = in_groups(fingerprint(second.certificate))
        rows.append(("Their fingerprint", Cell(digits, mono=True)))
    if result.archived_at:
        rows.append(("Archive timestamp", moment(result.archived_at)))
    if result.report_sha256:
        rows.append(("Report SHA-256", Cell(in_groups(result.report_sha256), mono=True)))
    return [*blocks, Fields(rows)]
