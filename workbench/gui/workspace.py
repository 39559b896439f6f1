"""An open project or pack: its steps, the page in view, and the findings."""

from collections.abc import Iterator, Sequence
from functools import partial

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QListWidget, QSplitter, QWidget

from workbench.base.errors import Refusal
from workbench.base.formatting import shorten
from workbench.decision.finding_leads import leads_to
from workbench.decision.outline import round_number
from workbench.document.tone import Tone
from workbench.gui import theme
from workbench.gui.context import Context, HeldRuling
from workbench.gui.dialogs.form import tell_refusal
from workbench.gui.dialogs.project import choose_methods
from workbench.gui.dialogs.ruling_cost import ask_about_ruling
from workbench.gui.findings_panel import FindingsPanel
from workbench.gui.pages import catalog
from workbench.gui.pages.page import Page, bring_into_view
from workbench.gui.tasks import is_any_running
from workbench.gui.widgets.basic import (
    Holder,
    Stretch,
    Text,
    button,
    column,
    holding,
    named,
    plain_tip,
    row,
    unsaved_in,
)
from workbench.gui.widgets.page_area import PageArea
from workbench.rules.finding import Finding, Topic

_WIDE_ENOUGH_FOR_FINDINGS = 1270
_BETWEEN_PAGES_MS = 60


class Workspace(QSplitter):
    def __init__(self, context: Context, start: str = "") -> None:
        super().__init__(childrenCollapsible=False, handleWidth=1)
        self.context = context
        self.topics: list[Topic] = []
        self.topic = Topic.IDENTIFICATION
        self._pages: dict[Topic, Page] = {}
        self._building: dict[Topic, Iterator[None]] = {}
        self._opening = QTimer(self, interval=0)
        self._opening.timeout.connect(self._open_further)
        self._unsaved: list[Holder] = []
        self._statuses: dict[Topic, tuple[Tone, str]] = {}
        self._area = PageArea()
        self.findings = FindingsPanel(context)
        self.findings.toggled.connect(self.toggle_findings)
        self._findings_belong: bool | None = None
        self.addWidget(self._sidebar())
        self.addWidget(holding(column(self._area, self._footer(), gap=0)))
        self.addWidget(self.findings)
        self.setStretchFactor(1, 1)
        self.setSizes([214, 870, 280])
        self.restoreState(context.preferences.state("panes"))
        context.changed.connect(self._load)
        context.unsaved_changed.connect(self._find_unsaved)
        context.worker.slow.connect(self._show_saving)
        context.worker.drained.connect(self._show_status)
        context.worker.refused.connect(self._show_refusal)
        context.ruling_held.connect(self._ask_about_ruling)
        # Queued, so that it follows the status that ends every change.
        context.answer_bound.connect(self._show_notice, Qt.ConnectionType.QueuedConnection)
        context.widget_wanted.connect(self.show_widget)
        context.go_to.connect(self.go_to)
        context.finding_chosen.connect(self._show_finding)
        self._load()
        self._show_status()
        self._choose(next((topic for topic in self.topics if topic == start), self.topics[0]))
        self._opening.start()

    def _sidebar(self) -> QWidget:
        self._name = Text(role="heading")
        self._customer, self._marks = Text(role="small"), Text(role="small")
        self._marks.set_tone(Tone.WARN)
        self.steps = named(QListWidget(), "Steps of the sprint")
        self.steps.setIconSize(QSize(17, 17))
        self.steps.setSpacing(1)
        self.steps.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.steps.currentRowChanged.connect(self._step_chosen)
        names = column(self._name, self._customer, self._marks, margin=(9, 8, 4, 6), gap=2)
        layout = column(names, self.steps, margin=8)
        context = self.context
        if not context.read_only:
            add_method = partial(choose_methods, self, context)
            layout.addWidget(button("Add a method…", add_method, icon="plus"))
            layout.addWidget(button("Import evidence…", context.import_wanted.emit, icon="import"))
        return holding(layout, "sidebar")

    def _footer(self) -> QWidget:
        self.back = button("Back", lambda: self.step_by(-1), icon="chevron-left")
        self.next = button("Next", lambda: self.step_by(1))
        self.status = Text(role="small")
        parts = (self.back, Stretch(self.status), self.findings.summary, self.next)
        line = row(*parts, margin=(22, 4, 22, 4), gap=14)
        line.addStrut(40)  # As tall with the summary as without it.
        return holding(line, "footer")

    def toggle_findings(self) -> None:
        self._show_findings(self.findings.isHidden())

    def _show_findings(self, shown: bool) -> None:
        self.findings.setHidden(not shown)
        self.findings.summary.setHidden(shown)

    @property
    def _is_narrow(self) -> bool:
        return self.window().width() < _WIDE_ENOUGH_FOR_FINDINGS and self.isVisible()

    def _place_findings(self) -> None:
        """An empty panel, or one that would crowd the page, folds into the footer.

        The user's own choice holds until that changes.
        """
        belong = self.findings.has_news and not self._is_narrow
        if belong != self._findings_belong:
            self._findings_belong = belong
            self._show_findings(belong)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place_findings()

    def showEvent(self, event: QShowEvent) -> None:
        self._place_findings()
        self._fit_steps()

    def _fit_steps(self) -> None:
        """Keep room for the longest name, even beside a scroll bar."""
        around = self.steps.verticalScrollBar().sizeHint().width() + 2 * self.steps.spacing()
        self.steps.setMinimumWidth(self.steps.sizeHintForColumn(0) + around)

    def _show_finding(self, finding: Finding) -> None:
        if self._is_narrow:
            self._show_findings(False)
        self.go_to(finding.topic)
        self.page.tabs.setCurrentIndex(0)  # Or the tab last in view might be that of the targets.
        if refs := leads_to(finding):
            self.go_to(finding.topic, refs)

    @property
    def page(self) -> Page:
        """The page of the chosen step. If it is still opening, that is finished first."""
        if self.is_opening:
            self._show_page()
        return self._pages[self.topic]

    @property
    def is_opening(self) -> bool:
        return self._opening.isActive()

    def _build(self, topic: Topic) -> Iterator[None]:
        page = catalog.make_page(topic, self.context)
        self.destroyed.connect(page.deleteLater)  # It has no parent yet.
        yield from page.assemble()
        yield
        self._area.add_page(page)  # Qt now styles each of its widgets.
        self._pages[topic] = page

    def _build_further(self, topic: Topic) -> None:
        """Do one step of building a page. All at once would freeze the window."""
        steps = self._building.pop(topic, None) or self._build(topic)
        next(steps, None)
        if topic not in self._pages:
            self._building[topic] = steps

    def _open_further(self) -> None:
        if self.topic in self._pages:
            self._show_page()
        else:
            self._opening.stop()  # A page that fails is not tried again and again.
            self._build_further(self.topic)
            self._opening.start()

    def _show_page(self) -> None:
        self._opening.stop()
        while self.topic not in self._pages:
            self._build_further(self.topic)
        self._area.show_page(self.page)
        self.page.catch_up()

    def build_pages_ahead(self) -> None:
        """Build one page now and then, so that a first visit only has to fill it."""
        QTimer.singleShot(_BETWEEN_PAGES_MS, self, self._build_next)

    def _build_next(self) -> None:
        unbuilt = [topic for topic in self.topics if topic not in self._pages]
        if unbuilt and self.isVisible():
            if not (self.is_opening or self.context.worker.is_busy or is_any_running()):
                self._build_further(unbuilt[0])
            self.build_pages_ahead()

    def give_up_pages(self) -> list[Page]:
        """Hand the pages over to be deleted. The workspace can show none afterwards."""
        self._opening.stop()
        return [self._pages.pop(topic) for topic in list(self._pages)]

    def _load(self) -> None:
        assessment, read_only = self.context.assessment, self.context.read_only
        identified = assessment.sprint.identified
        name = identified["workflow_name"] or self.context.path.name
        self._name.setText(shorten(name, 60))
        self._customer.show_text(shorten(identified["customer"], 70))
        marks = [f"Round {round_number(assessment)}"] if assessment.facts.history.earlier else []
        if assessment.project.synthetic:
            marks.append("Synthetic sample")
        if read_only:
            marks.append("Read-only")
        self._marks.show_text(" · ".join(marks))
        self._place_findings()

        topics = catalog.topics_of(self.context)
        if topics != self.topics:
            is_first, self.topics = not self.topics, topics
            self.steps.blockSignals(True)
            self.steps.clear()
            self._statuses.clear()
            self.steps.addItems([topic.label for topic in topics])
            self.steps.blockSignals(False)
            self._fit_steps()
            if not is_first:
                self.go_to(self.topic if self.topic in topics else topics[0])
        for place, topic in enumerate(topics):
            tone, words = status = catalog.status_of(topic, self.context)
            if status == self._statuses.get(topic):
                continue
            self._statuses[topic] = status
            item = self.steps.item(place)
            item.setIcon(theme.tone_icon(tone))
            item.setToolTip(plain_tip(words))
            item.setData(Qt.ItemDataRole.AccessibleTextRole, f"{topic.label}. {words}")

    def _find_unsaved(self) -> None:
        self._unsaved = unsaved_in(self)
        self._show_status()

    def _show_status(self) -> None:
        read_only, holders = self.context.read_only, [h for h in self._unsaved if h.unsaved]
        text = f"Read-only: {read_only}." if read_only else "Every change is saved as you make it."
        self.status.setText(shorten(f"Not saved. {holders[0].unsaved}", 150) if holders else text)
        self.status.set_tone(Tone.BAD if holders else Tone.PLAIN)

    def _show_saving(self) -> None:
        self.status.setText("Saving…")

    def _show_notice(self, notice: str) -> None:
        if not any(holder.unsaved for holder in self._unsaved):
            self.status.setText(notice)
            self.status.set_tone(Tone.WARN)

    def _ask_about_ruling(self, held: HeldRuling) -> None:
        ask_about_ruling(self, held)

    def _show_refusal(self, refusal: Refusal) -> None:
        tell_refusal(self, refusal)

    def show_widget(self, widget: QWidget) -> None:
        pages = self._pages.items()
        self.go_to(next((topic for topic, page in pages if page.isAncestorOf(widget)), None))
        bring_into_view(widget)

    def _step_chosen(self, place: int) -> None:
        if place >= 0 and self.topics[place] is not self.topic:
            self._choose(self.topics[place])
            self._opening.start()
            self._open_further()

    def step_by(self, steps: int) -> None:
        place = self.topics.index(self.topic) + steps
        if 0 <= place < len(self.topics):
            self._step_chosen(place)

    def go_to(self, topic: Topic | None, refs: Sequence[str] = ()) -> None:
        """Show a page and reveal references on it. With no topic, stay here if that will do."""
        # A finding on results may be about a term, and the terms are all on the Plan step.
        is_of_plan = bool(refs) and catalog.topic_of_ref(refs[0]) is Topic.PLAN
        if is_of_plan or (topic is None and refs and not self.page.can_reveal(refs)):
            topic = catalog.topic_of_ref(refs[0])
        self._choose(topic if topic and topic in self.topics else self.topic)
        self._show_page()
        if refs:
            self.page.reveal(refs)

    def _choose(self, topic: Topic) -> None:
        self.context.flushing.emit()
        self.topic = topic
        place = self.topics.index(self.topic)
        self.steps.setCurrentRow(place)
        self.back.setEnabled(place > 0)
        following = self.topics[place + 1 : place + 2]
        self.next.setHidden(not following)
        self.next.setText(f"Next: {following[0].label}" if following else "Next")
