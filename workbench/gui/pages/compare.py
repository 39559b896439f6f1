"""What changed: since the sign-off, since the earlier round, or against any project or pack."""

from functools import partial

from workbench.actions.rounds.compare import (
    RAW_NOTICE,
    Side,
    comes_after,
    compare_sides,
    pack_side,
    project_side,
)
from workbench.actions.rounds.new_round import restore_signed_values, signed_values
from workbench.base.errors import Refusal
from workbench.decision.comparison import since_earlier_round
from workbench.document.blocks import Block, Callout, Paragraph
from workbench.document.tone import Tone
from workbench.gui.context import ProjectContext
from workbench.gui.dialogs.rounds import choose_other, new_round
from workbench.gui.pages.page import Page
from workbench.gui.review import ReviewContext
from workbench.gui.tasks import DebouncedTask
from workbench.gui.widgets.basic import Banner, button, column, holding, row, scrolling
from workbench.gui.widgets.blocks import BlockView
from workbench.gui.widgets.fields import TypedField
from workbench.gui.widgets.form import Form
from workbench.report.sections.changes import changes
from workbench.report.words import SEVERITY_TONES
from workbench.rules.finding import ROUND_RULES, Severity

_SINCE_SIGN_OFF = (
    ROUND_RULES["requalification-due"].code,
    ROUND_RULES["changed-without-trials"].code,
    ROUND_RULES["trigger-fired"].code,
)
_OLD_EVIDENCE = (
    ROUND_RULES["evidence-predates-round"].code,
    ROUND_RULES["earlier-evidence-reused"].code,
)
_WHOLE = "the output of `workbench diff --json`"
_NOTHING = "There is no earlier round. ‘Compare with…’ takes any project or pack."
_Compared = tuple[str, list[Block], bool]
"""The page's lead, the comparison, and whether that is raw."""


class ComparePage(Page):
    def build(self) -> None:
        context = self.context
        self._back = button("Stop comparing", self._forget_other)
        self.header.addWidget(self._back)
        self.header.addWidget(button("Compare with…", lambda: choose_other(self, context)))

        self.banner = Banner("strong")
        self._restore = self.action(
            "Put the signed values back",
            lambda: context.change(restore_signed_values),
        )
        start = button("Start a new round…", lambda: new_round(self, context), primary=True)
        self._offers = holding(row(start, self._restore, None))
        self._reason = Form(185)
        self._reason.add(
            TypedField(
                context,
                "decision.change_reason",
                "Why the evidence holds",
                lines=2,
                placeholder="Only if nothing really changed, as with a mistyped version. "
                "It becomes a condition, and the report prints it.",
            )
        )
        self._fired = holding(column(self.banner, self._offers, self._reason, gap=10))
        self.results = BlockView(context)
        self._raw = Banner().present(Tone.WARN, "", RAW_NOTICE)
        self._raw.hide()
        self._comparing = DebouncedTask(self)
        self._comparing.succeeded.connect(self._present)

    def arrange(self) -> None:
        self.body.addWidget(self._raw)
        self.body.addWidget(scrolling(self._fired, self.results), 1)

    def _forget_other(self) -> None:
        self.context.compared = None
        self.context.changed.emit()

    def refresh(self) -> None:
        context = self.context
        codes = (*_SINCE_SIGN_OFF, *_OLD_EVIDENCE)
        fired = next((f for f in context.assessment.findings if f.code in codes), None)
        self._fired.setVisible(fired is not None)
        if fired:
            self.banner.present(SEVERITY_TONES[fired.severity], fired.title, fired.message)
            self._offers.setVisible(
                isinstance(context, ProjectContext) and fired.code in _SINCE_SIGN_OFF
            )
            can_restore = signed_values(context.assessment.facts) and not context.read_only
            self._restore.setVisible(bool(can_restore))
            self._reason.setVisible(fired.severity is not Severity.NOTE)
        self._back.setVisible(context.compared is not None)
        self._comparing.work_out(
            partial(self._compared, context.compared), at_once=context.is_small
        )

    def _present(self, compared: _Compared) -> None:
        lead, shown, raw = compared
        self.subtitle.setText(lead)
        self._raw.setVisible(raw)
        self.results.present(shown, mark=RAW_NOTICE if raw else "")

    def _compared(self, other: Side | None) -> _Compared:
        try:
            return self._compared_with(self._own_side(), other)
        except Refusal as refusal:
            return "", [Callout(Tone.BAD, "Not compared", str(refusal))], False

    def _compared_with(self, own: Side, other: Side | None) -> _Compared:
        if other:
            old, new = (other, own) if comes_after(own, other) else (own, other)
            compared = compare_sides(old, new)
            shown = list(changes(compared.comparison, _WHOLE))
            if compared.cautions:
                shown.insert(1, Callout(Tone.WARN, "Take note", "\n".join(compared.cautions)))
            return f"Before is {old.name}, and now is {new.name}.", shown, compared.raw
        if comparison := since_earlier_round(self.context.assessment):
            lead = f"What changed since round {comparison.old.number}. The report prints this too."
            return lead, list(changes(comparison, _WHOLE)), not own.scrubbed
        return "What changed since the sign-off.", [Paragraph(_NOTHING, small=True)], False

    def _own_side(self) -> Side:
        if isinstance(self.context, ReviewContext):
            return pack_side(self.context.review.path, self.context.review.verification)
        return project_side(self.context.session)
