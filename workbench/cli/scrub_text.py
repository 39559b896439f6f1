"""The scrub review as text: what `scrub list` prints."""

from collections.abc import Iterator

from workbench.actions.review.review_texts import Piece, ReviewText, group_key
from workbench.actions.review.scrub_json import printable
from workbench.actions.review.scrub_review import KEY_LENGTH, Outgoing
from workbench.base.formatting import count, listing
from workbench.cli.console import Part, say
from workbench.document.tone import Tone
from workbench.scrub.passages import Lifting, Mask

# Each line of a text is marked, so that none can pass for a line of the list.
_TEXT = "\n    | "
_TEXTS_AT_ONCE = 200
_NOTE = "\n    "


def print_groups(found: Outgoing) -> None:
    for title, group in found.groups.items():
        texts = map(found.listed, group)
        waiting = sum(text.is_approved_with_its_group and not text.approved for text in texts)
        key = group_key(title, (text.passage.key for text in group))
        totals = f"{count(len(group), 'text')}, {waiting:,} to approve"
        say((f"{key[:KEY_LENGTH]}  {title}", Tone.PLAIN), f" ({totals})")
        # One write for each line would take seconds, and one for them all too much memory.
        for first in range(0, len(group), _TEXTS_AT_ONCE):
            texts = map(found.listed, group[first : first + _TEXTS_AT_ONCE])
            say(*[part for text in texts for part in (*_text(text), "\n")][:-1])
        say()


def _text(text: ReviewText) -> Iterator[Part]:
    yield f"{text.key[:KEY_LENGTH]}  "
    if text.approved:
        yield "approved ", Tone.GOOD
    elif text.outgoing == text.original:
        yield "leaves   ", Tone.MUTED
    else:
        yield "replaced " if text.is_replaced_whole else "masked   ", Tone.WARN
    yield f"{text.label}, {count(text.count, 'use')}{_TEXT}"
    yield from (_piece(piece, text) for piece in text.pieces)
    if text.outgoing != text.original:
        yield f"{_NOTE}Leaves as: " + text.outgoing.replace("\n", _TEXT)
    if text.obstacle:
        yield f"{_NOTE}Cannot be approved. {text.obstacle}"
    elif text.why_masked and not text.approved:
        yield f"{_NOTE}Masked until approved: {listing(text.why_masked, 8)}"
    yield from (_NOTE + _held(mask) for mask in text.held_masks)


def _piece(piece: Piece, text: ReviewText) -> Part:
    shown = printable(piece).replace("\n", _TEXT)
    if piece.mask and piece.mask.stands(approved=text.approved):
        return shown, Tone.WARN if piece.mask.lifting is Lifting.APPROVAL else Tone.BAD
    return shown


def _held(mask: Mask) -> str:
    if mask.lifting is Lifting.NEVER:
        return f"Never leaves: {mask.placeholder}, {mask.concern.label}"
    state = "Released" if mask.released else "Masked until released"
    return f"{state}: ‘{' '.join(mask.found.split())}’, {mask.concern.label}"
