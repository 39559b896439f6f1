"""The recommendation as it stands, above the findings that give it."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPushButton, QToolButton, QWidget

from workbench.base.formatting import count, joined, shorten
from workbench.decision.assessment import Assessment
from workbench.document.tone import Tone
from workbench.gui import theme
from workbench.gui.context import Context
from workbench.gui.dialogs.check_sample import FINDINGS_FOR_A_SAMPLE, sample_checks, sample_label
from workbench.gui.field_labels import with_labels
from workbench.gui.step_names import finding_message
from workbench.gui.turns import in_next_turn
from workbench.gui.widgets import basic
from workbench.gui.widgets.basic import Banner, Card, Text, column, icon_label, plain_tip, row
from workbench.gui.widgets.help import HelpButton
from workbench.report.stage_words import stage_allowed
from workbench.report.words import RECOMMENDATION_TONES, SEVERITY_TONES
from workbench.rules.finding import Finding, Severity

_MESSAGE_LENGTH = 230


def _totals(assessment: Assessment) -> str:
    totals = ((len(assessment.of_severity(severity)), severity) for severity in Severity)
    return ", ".join(count(total, severity.value) for total, severity in totals if total)


class FindingCard(Card):
    def __init__(self, finding: Finding, message: str) -> None:
        super().__init__(f"{finding.severity.label}: {finding.title}", clickable=True)
        self.finding = finding
        tone = SEVERITY_TONES[finding.severity]
        action = with_labels(finding.action)
        self.setAccessibleDescription(f"{message} {action}")
        self.setToolTip(plain_tip(message))
        where = Text(f"{finding.severity.label} · {finding.topic.label}", "small", wrap=False)
        where.set_tone(tone)
        lines = [
            Text(finding.title, "strong"),
            Text(shorten(message, _MESSAGE_LENGTH), "small"),
        ]
        if action:
            lines.append(Text(action, "advice"))
        top = row(icon_label(theme.tone_icon(tone), 15), where, None, gap=5)
        self.body = column(top, *lines, margin=10, gap=3)
        self.setLayout(self.body)


class _Summary(Card):
    """The recommendation in brief, for while the panel is folded away."""

    def __init__(self) -> None:
        super().__init__("Show the findings", clickable=True)
        self._title, self._detail = Text(role="strong", wrap=False), Text(role="small", wrap=False)
        self._total = Text(role="advice", wrap=False)
        top = row(self._title, None, self._total)
        self.setLayout(column(top, self._detail, margin=(10, 1, 10, 2), gap=0))

    def present(self, tone: Tone, title: str, total: str, *details: str) -> None:
        self._title.setText(title)
        self._title.set_tone(tone)
        self._total.setText(total)
        self._detail.setText(shorten(joined(*details, by=" · "), 44))
        self.setAccessibleDescription(joined(title, total, *details, by=". "))
        self.setToolTip(plain_tip(joined(*details, "Click to show the findings (F9).", by="\n")))


class FindingsPanel(QWidget):
    toggled = Signal()
    """The user asks to fold it away, or to have it back."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setObjectName("findings")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setMinimumWidth(250)
        self._context = context
        self.cards: dict[Finding, FindingCard] = {}
        self._sample_buttons: dict[Finding, QPushButton] = {}
        self.banner = Banner("verdict")
        self._totals = Text(role="small")
        self._list = column(gap=8)
        self.summary = _Summary()
        self.summary.clicked.connect(self.toggled)
        fold = basic.named(QToolButton(), "Hide the findings")
        fold.setToolTip("Hide the findings (F9)")
        fold.setIcon(theme.icon("chevron-right"))
        fold.clicked.connect(self.toggled)
        name = Text("Findings", "heading", wrap=False)
        title = row(name, HelpButton("severity"), None, fold, gap=4)
        top = column(self.banner, column(title, self._totals, gap=0), margin=(0, 0, 12, 0), gap=12)
        self._scroll = basic.scrolling(self._list)
        self.setLayout(column(top, self._scroll, margin=(12, 14, 2, 0)))
        context.changed.connect(self._load)
        context.changed.connect(self._load_cards)
        self._load()
        in_next_turn(self, self._load_cards)

    @property
    def has_news(self) -> bool:
        """Whether it has more to say than its summary does."""
        assessment = self._context.assessment
        return bool(assessment.findings or assessment.rule_changes or self._context.status_override)

    def _load(self) -> None:
        assessment = self._context.assessment
        recommendation = assessment.recommendation
        status = "Draft, not signed off" if assessment.is_draft else "Signed off"
        if assessment.sign_off_is_void:
            status = "Changed since sign-off"
        if assessment.earlier_sign_off:
            status = "Earlier sign-off not confirmed"
        tone = RECOMMENDATION_TONES[recommendation]
        if assessment.rule_changes:
            tone = Tone.WARN if tone is Tone.GOOD else tone
            status = f"As signed. Today's rules give {assessment.today.computed.label.lower()}"
        stage = stage_allowed(assessment).capitalize()
        self.banner.present(tone, recommendation.label, joined(stage, status, by="\n"))
        found = count(len(assessment.findings), "finding") if assessment.findings else "No findings"
        self.summary.present(tone, recommendation.label, found, stage, status)
        if override := self._context.status_override:
            self.banner.present(Tone.BAD, *override)
            self.summary.present(Tone.BAD, override[0], found, override[1])
        totals = _totals(assessment) or "Nothing stands in the way."
        if assessment.rule_changes:
            signed, today = _totals(assessment) or "none", _totals(assessment.today) or "none"
            totals = f"As signed: {signed}. Today: {today}. See Decision."
        self._totals.setText(totals)

    def _load_cards(self) -> None:
        assessment = self._context.assessment
        shown = {finding.code for finding in self.cards}
        if any(f.code not in shown for f in assessment.of_severity(Severity.BLOCKER)):
            self._scroll.verticalScrollBar().setValue(0)  # Blockers come first.

        # Cards that still hold are kept, so that an edit neither flickers nor loses the place.
        kept = {f: self.cards.get(f) or self._card(f) for f in assessment.findings}
        for gone in set(self.cards.values()) - set(kept.values()):
            self._list.removeWidget(gone)
            basic.discard(gone)
        self.cards = kept
        self._sample_buttons = {f: made for f, made in self._sample_buttons.items() if f in kept}
        label = sample_label(assessment.sprint) if self._sample_buttons else ""
        for made in self._sample_buttons.values():
            made.setText(label)
            made.setHidden(not label)
        for place, card in enumerate(kept.values()):
            if self._list.indexOf(card) != place:
                self._list.insertWidget(place, card)

    def _card(self, finding: Finding) -> FindingCard:
        card = FindingCard(finding, finding_message(finding, self._context.sprint))
        card.clicked.connect(lambda: self._context.finding_chosen.emit(finding))
        if finding.code in FINDINGS_FOR_A_SAMPLE and not self._context.read_only:
            made = basic.button("", lambda: sample_checks(self, self._context))
            card.body.addWidget(made)
            self._sample_buttons[finding] = made
        return card
