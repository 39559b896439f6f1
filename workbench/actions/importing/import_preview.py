"""What dropped files seem to be, and what importing them as chosen would do.

In the window, `preview_import` is a job in a child process, so a preview must pickle.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from workbench.actions.importing.import_plan import (
    ImportPlan,
    describe_attachments,
    foresee_import,
    plan_import,
    plan_reading,
)
from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.base.progress import Progress
from workbench.decision.ruling_cost import RulingCost, ruling_cost
from workbench.readers.guessing.choices import read_as_chosen
from workbench.readers.guessing.guess import Guess, Use, common_part
from workbench.readers.tables.mapping import Mapping, Mappings, OwnMapping, for_file, with_own


@dataclass(frozen=True)
class ImportRequest:
    """One import, with the choices and answers given so far."""

    paths: Sequence[Path]
    kind: str = ""
    """With a kind, every path is taken as that, and nothing is guessed."""
    mapping: Mapping = field(default_factory=Mapping)
    replaces: str = ""
    choices: dict[str, Use] = field(default_factory=dict)
    """By the key of each file's guess."""
    target: str = ""
    """For attachments: what they belong to, such as run:R-0007."""

    def with_answers(self, answers: dict[str, str]) -> "ImportRequest":
        """Add answers to questions. They also hold for tables that have their own mapping."""
        given = {option: answer for option, answer in answers.items() if option != "replaces"}
        mapping = common_part(self.mapping).with_answers(**given)
        for own in self.mapping.own if isinstance(self.mapping, Mappings) else ():
            answered = own.mapping.with_answers(**given)
            mapping = with_own(mapping, own.model_copy(update={"mapping": answered}))
        return replace(self, mapping=mapping, replaces=answers.get("replaces", self.replaces))

    def with_answers_for(
        self, guesses: Sequence[Guess], answers: dict[str, str]
    ) -> "ImportRequest":
        """Add answers for these files alone. Another export has other processes to choose from."""
        every = self.mapping
        for file, member in ((guess.file, guess.member) for guess in guesses if guess.file):
            whole, by_sheet = for_file(self.mapping, file, member)
            for mapping in by_sheet.values() or [common_part(whole)]:
                own = OwnMapping(
                    path=str(file),
                    member=member,
                    mapping=mapping.with_answers(**answers),
                    is_whole_file=mapping is whole or not by_sheet,
                )
                every = with_own(every, own)
        return replace(self, mapping=every)


@dataclass
class ImportPreview:
    guesses: list[Guess]
    plan: ImportPlan | None = None
    """None while a file needs something, or the files cannot be taken together."""
    refusal: Refusal | None = None
    """Why they cannot be taken together."""
    cost: RulingCost | None = None


def preview_import(session: Session, request: ImportRequest, progress: Progress) -> ImportPreview:
    """Read everything as chosen or guessed, and change nothing. Close the plan when done."""
    if request.kind:
        plan = plan_import(session, request.paths, progress, request.kind)
        describe_attachments(session, plan, request.target, "")
        return ImportPreview([], plan)
    session.refuse_if_read_only()
    references = {run.reference for run in session.evidence.runs} - {""}
    reading, guesses = read_as_chosen(
        request.paths, progress, request.mapping, request.choices, references, session.folder.path
    )
    if any(guess.needs for guess in guesses):
        reading.close()
        return ImportPreview(guesses)
    if not (reading.found or reading.unread):
        reading.close()
        causes = [problem.describe() for problem in reading.problems[:20]]
        causes += [f"{item.path}: {item.reason}." for item in reading.skipped[:20]]
        none = "No evidence was recognised, and nothing is chosen to be kept."
        return ImportPreview(guesses, refusal=Refusal("\n".join(causes) or none))
    try:
        plan = plan_reading(session, reading, request.replaces, progress)
        describe_attachments(session, plan, request.target, "")
        # Only a table can replace, reword or correct anything.
        after = foresee_import(session, plan) if plan.batch.tables else None
    except Refusal as refusal:
        reading.close()
        return ImportPreview(guesses, refusal=refusal)
    cost = ruling_cost(session.assessment, after) if after else None
    return ImportPreview(guesses, plan, cost=cost)
