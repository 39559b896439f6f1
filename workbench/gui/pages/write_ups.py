"""The editor for the write-up of each blocker and condition, and for the process description."""

from typing import Any, cast

from PySide6.QtWidgets import QBoxLayout, QWidget

from workbench.decision.conditions import WRITTEN_CODES
from workbench.document.blocks import Block, Paragraph
from workbench.document.prose import Prose, as_markdown, from_markdown
from workbench.gui.context import Context
from workbench.gui.turns import in_next_turn
from workbench.gui.widgets.basic import (
    Stretch,
    Text,
    button,
    clear,
    column,
    holding,
    named,
    row,
    scrolling,
)
from workbench.gui.widgets.blocks import BlockView
from workbench.gui.widgets.fields import TypedField
from workbench.gui.widgets.form import Form
from workbench.gui.widgets.inputs import Choice
from workbench.model.keys import Key
from workbench.report.customer import write_ups
from workbench.report.customer.wording import usual_action
from workbench.rules.finding import Finding

PROCESS = "process"
_MARKUP = "A blank line starts a paragraph, - or 1. a list. Use *italic* and **bold**."
_NO_DRAFT = "The evidence does not say. If you leave this empty, it is not printed."
_LABEL_WIDTH = 120


class DraftedField(TypedField):
    """Shows a draft until it is edited. Text that equals the draft is not stored."""

    def __init__(self, context: Context, key: Key, label: str) -> None:
        self._draft = ""
        super().__init__(context, key, label, lines=2)
        self._back = button("Use the draft", self._back_to_draft)
        self._back.setAccessibleName(f"Use the draft: {label.lower()}")
        note = Text("Edited: it no longer follows the evidence.", "small")
        self._edited = holding(row(Stretch(note), self._back))
        cast(QBoxLayout, self.layout()).addWidget(self._edited)

    def follow(self, draft: str) -> None:
        # An edit that is on its way was typed over the draft that is in the box.
        if not (self._is_unsent or self._queued):
            self._draft = draft
            is_in_use = self.box.hasFocus() and not self.box.text().strip()
            if not (self.stored or is_in_use) and self.box.text().strip() != draft:
                self.box.blockSignals(True)
                self.box.setText(draft)
                self.box.blockSignals(False)
        self.offer("", "While this is empty, the draft is printed." if draft else _NO_DRAFT)
        self._edited.setHidden(not (self.stored and draft) or bool(self.context.read_only))

    def _read(self) -> Any:
        text = self.box.text()
        return "" if text.strip() in ("", self._draft) else text

    def _write(self, value: Any) -> str:
        return str(value or self._draft)

    def _says(self, stored: Any) -> bool:
        return bool(self._read() == (stored or ""))

    def _back_to_draft(self) -> None:
        self.commit()
        self.save("")


class WriteUpEditor(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._options: list[tuple[str, str]] = []
        self._built = ""
        self._drafted: dict[str, DraftedField] = {}
        self._choice = named(Choice(), "Write-up of")
        self._choice.activated.connect(lambda: self.refresh())
        self._fields = column()
        self._preview = BlockView(context)
        preview = (Text("As the report prints it", "heading"), self._preview)
        parts = scrolling(Text(_MARKUP, "small"), self._fields, *preview, gap=8)
        top = row(Text("Write-up of", "muted", wrap=False), Stretch(self._choice))
        self.setLayout(column(top, parts))

    def choose(self, code: str) -> None:
        self.refresh()
        self._choice.choose(code)
        self.refresh()

    def refresh(self) -> None:
        assessment = self._context.assessment
        findings = {finding.code: finding for finding in write_ups.written_up(assessment)}
        options = [(f"{f.severity.label}: {f.title}", code) for code, f in findings.items()]
        options.append(("The process", PROCESS))
        if options != self._options:
            chosen, self._options = self._choice.value, options
            self._choice.set_options(options)
            self._choice.choose(chosen)
        finding = findings.get(self._choice.value)
        is_new = self._built != self._choice.value
        if is_new:
            self._built = self._choice.value
            self._build(finding)
        if finding:
            for name, lines in write_ups.draft(finding, assessment).items():
                self._drafted[name].follow(as_markdown(lines))
        if is_new:  # Making the fields and the preview at once would freeze the window.
            in_next_turn(self, self.refresh)
        else:
            self._preview.present(self._printed(finding))

    def _printed(self, finding: Finding | None) -> list[Block]:
        if finding:
            return list(write_ups.blocks_of(finding, self._context.assessment, raw=True))
        lines = from_markdown(self._context.project.decision.process)
        return [Prose(lines) if lines else Paragraph("Nothing, until you describe it.", True)]

    def _build(self, finding: Finding | None) -> None:
        for field in self.findChildren(TypedField):
            field.commit()
        clear(self._fields)
        context, form, self._drafted = self._context, Form(_LABEL_WIDTH), {}
        self._fields.addWidget(form)
        if finding is None:
            hint = "What the work is, who does it today, and where the automation fits in"
            form.add(
                TypedField(context, "decision.process", "The process", lines=8, placeholder=hint)
            )
            return
        for name, label in write_ups.PARTS.items():
            key = ("decision", "write_ups", finding.code, name)
            field = self._drafted[name] = DraftedField(context, key, label)
            form.add(field)
        if finding.code not in WRITTEN_CODES:
            agreed = ("decision", "owners", finding.code)
            action = TypedField(context, (*agreed, "text"), "Action on page one")
            action.offer(usual_action(finding), "")
            form.add(action).add(TypedField(context, (*agreed, "owner"), "Owner"))
            form.add(TypedField(context, (*agreed, "due"), "Due by"))
