"""From an assessment to the report as a document."""

from collections.abc import Iterable
from dataclasses import replace
from string import ascii_uppercase

from workbench.decision.assessment import Assessment
from workbench.decision.comparison import since_earlier_round
from workbench.document.blocks import Block, Section, Tile, Tiles
from workbench.document.report import Look, Report, one_line
from workbench.report import exhibits
from workbench.report.customer import glossary, next_steps
from workbench.report.customer.page_one import page_one
from workbench.report.customer.verdict import expiry_notice
from workbench.report.edition import Edition, edition_line
from workbench.report.sections import changes, outline


def build_report(assessment: Assessment, edition: Edition) -> Report:
    project, identified = assessment.project, assessment.sprint.identified
    branding, signed = project.branding, assessment.sign_off
    cover = page_one(assessment, edition)
    contents: dict[str, Iterable[Block]] = {}
    if comparison := since_earlier_round(assessment):
        contents[changes.TITLE] = changes.changes(comparison)
    contents[next_steps.TITLE] = next_steps.next_step_blocks(
        assessment, expired=bool(expiry_notice(assessment, edition.created))
    )
    if shown := list(exhibits.exhibits(assessment, edition)):
        contents[exhibits.TITLE] = shown
    sections = outline.outline_sections(assessment, edition) + [
        Section(str(number), title, list(blocks))
        for number, (title, blocks) in enumerate(contents.items(), start=outline.COUNT + 1)
    ]
    annexes = [
        Section(letter, f"Annex: {method.title}", annex.blocks())
        for letter, (method, annex) in zip(ascii_uppercase, assessment.annexes, strict=False)
    ]
    cover = replace(cover, tiles=_printed(cover.tiles))
    sections, annexes = list(map(_as_printed, sections)), list(map(_as_printed, annexes))
    terms = glossary.glossary([cover, sections, annexes])
    sections.append(Section(str(outline.COUNT + len(contents) + 1), glossary.TITLE, [terms]))
    return Report(
        title=f"Qualification report: {one_line(cover.workflow, 70)}",
        author=(signed.name if signed else identified["consultant"]) or branding.firm,
        created=edition.created,
        marks=marks(assessment, edition),
        look=look_of(assessment, edition),
        cover=cover,
        sections=[*sections, *annexes],
        can_be_countersigned=bool(signed and edition.signatory),
    )


def _printed(tiles: Iterable[Tile]) -> list[Tile]:
    """Only the window leads from a tile to its trials, of which there may be very many."""
    return [Tile(tile.label, tile.value, tile.detail, tile.tone, term=tile.term) for tile in tiles]


def _as_printed(section: Section) -> Section:
    blocks = [Tiles(_printed(b.tiles)) if isinstance(b, Tiles) else b for b in section.blocks]
    return replace(section, blocks=blocks)


def look_of(assessment: Assessment, edition: Edition) -> Look:
    branding = assessment.project.branding
    line = edition_line(edition.raw, assessment.sprint.identified["customer"])
    firm = one_line(branding.firm, 60)
    return Look(firm, branding.colour, branding.paper.label, edition.logo, line)


def marks(assessment: Assessment, edition: Edition) -> list[str]:
    """The warnings that are printed on every page, such as DRAFT."""
    applies = {
        "DRAFT": assessment.is_draft,
        "EXPIRED": bool(expiry_notice(assessment, edition.created)),
        "UNSIGNED WORKING COPY": edition.signatory is None,
    }
    own = [mark for mark, holds in applies.items() if holds]
    return [*own, *marks_of_content(assessment, edition)]


def marks_of_content(assessment: Assessment, edition: Edition) -> list[str]:
    """The warnings that any document of the project carries, signed off or not."""
    return ["SYNTHETIC SAMPLE"] if assessment.project.synthetic else []
