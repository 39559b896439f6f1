"""Checking each claim of an answer against the passages that it cites."""

from PySide6.QtWidgets import QLayout, QLineEdit, QPlainTextEdit, QWidget

from workbench.base.errors import Refusal
from workbench.gui.context import Context
from workbench.gui.dialogs.form import FormDialog
from workbench.gui.edit_worker import Change
from workbench.gui.widgets.basic import Text, button, column, named, row, scrolling
from workbench.gui.widgets.inputs import Choice
from workbench.methods.beis.actions import check_answer, sentences_of
from workbench.methods.beis.results import Answer
from workbench.methods.beis.settings import AnswerCheck, Claim
from workbench.methods.beis.tables import QuestionKind
from workbench.methods.common.blocks import brief

_NO_CLAIM = "no claim"
_VERDICTS = (
    ("Not checked", None),
    ("Supported", True),
    ("Unsupported", False),
    ("Not a factual claim", _NO_CLAIM),
)


def _passage(caption: str, name: str, text: str, otherwise: str) -> QLayout:
    box = named(QPlainTextEdit(), name)
    box.setPlainText(text)
    box.setPlaceholderText(otherwise)
    box.setReadOnly(True)
    box.setTabChangesFocus(True)
    box.setFixedHeight(130)
    return column(Text(caption, "muted"), box, gap=3)


class ClaimDialog(FormDialog):
    """Asks for a verdict on every sentence, so that uncited claims are not passed over."""

    def __init__(
        self, parent: QWidget, context: Context, answer: Answer, earlier: AnswerCheck | None
    ) -> None:
        title = f"Check the claims of {answer.id}"
        super().__init__(parent, title, brief(answer.question, 300), "Record", width=900)
        self._context, self._answer = context, answer
        cited = "\n\n".join(filter(None, (answer.cited_text, answer.other_cited_text)))
        sources = brief(", ".join(answer.cited), 60) or "nothing"
        left = _passage("Answer", "Answer", answer.answer or "", "The table has no answer text.")
        right = _passage(
            f"Cited: {sources}", "Cited passages", cited, "The table has no cited text."
        )
        self.include(row(left, right))
        self._claims: list[tuple[QLineEdit, Choice]] = []
        self._lines = column(gap=4)
        self._area = scrolling(self._lines)
        self._area.setMinimumHeight(150)
        self.include(self._area, 1)
        self.include(row(button("Add a claim", lambda: self._add("").setFocus()), None))
        for claim in earlier.claims if earlier else ():
            self._add(claim.text, claim.supported)
        for sentence in () if self._claims else sentences_of(answer.answer or "") or [""]:
            self._add(sentence)
        self._correct = None
        if answer.tests is QuestionKind.CROSS_DOCUMENT:
            options = (("Not checked", None), ("Right", True), ("Wrong", False))
            self._correct = self.choice("The combination", options)
            self._correct.choose(answer.correct)
        self._by = self.line("Checked by", context.session.user)
        self.ask(self._record)

    def _add(self, text: str, supported: bool | None = None) -> QLineEdit:
        number = len(self._claims) + 1
        claim = named(QLineEdit(text, placeholderText="A factual claim"), f"Claim {number}")
        claim.setCursorPosition(0)
        verdict = named(Choice(_VERDICTS), f"Verdict on claim {number}")
        verdict.setFixedWidth(170)
        verdict.choose(supported)
        self._claims.append((claim, verdict))
        self._lines.addLayout(row(claim, verdict))
        return claim

    def _record(self) -> Change:
        claims = []
        if not any(claim.text().strip() for claim, _ in self._claims):
            raise Refusal("Type the answer's claims first.")
        for number, (claim, verdict) in enumerate(self._claims, start=1):
            if claim.text().strip() and verdict.value != _NO_CLAIM:
                if verdict.value is None:
                    verdict.setFocus()
                    raise Refusal(f"Claim {number} is not checked yet.")
                claims.append(Claim(text=claim.text().strip(), supported=verdict.value))
        correct = self._correct.value if self._correct else None
        return self._context.change(check_answer, self._answer.id, claims, self._by.text(), correct)
