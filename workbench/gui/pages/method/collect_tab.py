"""A method's Collect tab: the system under test, and calling it."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtWidgets import QWidget

from workbench.actions.running.collect import COLLECTORS, CollectWork, start_new_set
from workbench.actions.running.work import Work
from workbench.base import clock
from workbench.base.errors import Refusal
from workbench.gui.context import Context
from workbench.gui.dialogs.form import FormDialog
from workbench.gui.pages.campaign.fields import SettingsForm
from workbench.gui.pages.campaign.run_panel import WorkPanel
from workbench.gui.pages.method.method_page import MethodPage
from workbench.gui.widgets.basic import Text, button, column, holding, scrolling
from workbench.model.project.running import Reach, Target

_WEB = (Reach.HTTP, Reach.OPENAI)
_ANY = (*_WEB, Reach.COMMAND)
ReplyPath = tuple[str, str, str]
"""A key under the target's `reply`, its label, and an example."""


def _target_form(context: Context, method: str, with_access: bool) -> SettingsForm:
    form = SettingsForm(context, ("running", method))
    form.switch("via", "System under test")
    form.typed("url", "Address", "The whole address that is called", only=_WEB)
    form.chosen("verb", "Method", only=[Reach.HTTP])
    form.typed("model", "Model", only=[Reach.OPENAI])
    form.typed("command", "Command", "It reads JSON and prints JSON", only=[Reach.COMMAND])
    hint = "JSON. Its strings may hold {{input}}, {{sources}}, {{id}} and {{identity}}."
    form.typed("request", "Request", '{"question": "{{input}}"}', hint, _ANY)
    form.typed("headers", "Headers", "Name = value, one a line", only=_WEB)
    form.typed("secret", "Credential", "The name of a secret in the keyring", only=_ANY)
    form.typed("secret_header", "Credential's header", only=_WEB)
    if with_access:
        pairs = "identity = name of its secret, one a line"
        form.typed("identities", "Identities", pairs, only=_ANY)
        form.typed("stamp_url", "Stamp's address", "Where the live build stamp is", only=_ANY)
        form.ticked("rate_limit_on", "An ordinary user's rate limit applies", _ANY)
    form.launch([Reach.COMMAND])
    form.typed("timeout_s", "Time limit, seconds", only=_ANY)
    form.typed("pause_s", "Pause, seconds", only=_ANY)
    return form


def _reply_form(context: Context, method: str, paths: Sequence[ReplyPath]) -> SettingsForm:
    form = SettingsForm(context, ("running", method))
    form.typed("reply.answer", "Answer", "A dotted path, such as result.text")
    form.typed("reply.refused", "Refused", "A field that is true or false")
    form.typed("reply.refusal_message", "Refusal message", "A field with text only in a refusal")
    form.typed("refusal_phrases", "Refusals start with", "I cannot answer, one phrase a line")
    form.typed("reply.sources", "Sources", "citations.*.id")
    for name, label, example in paths:
        form.typed(f"reply.{name}", label, example)
    return form


def add_collect_tab(
    page: MethodPage[Any], paths: Sequence[ReplyPath], *, with_access: bool = False
) -> None:
    """Add the tab, unless nothing can be changed.

    `with_access` offers identities, the rate limit and the address of a build stamp.
    """
    if not page.context.read_only:
        page.add_tab("Collect", _Collecting(page.context, page.topic.value, paths, with_access))


class _Collecting(QWidget):
    def __init__(
        self, context: Context, method: str, paths: Sequence[ReplyPath], with_access: bool
    ) -> None:
        super().__init__()
        self._context, self._method = context, method
        self.panel = WorkPanel(context, "Collect results", self._work, method)
        self._new_set = button("New set…", self._ask_for_set)
        self.panel.banner.line.insertWidget(2, self._new_set)
        self._preset = Text("Left empty, the request and these come from the preset.", "muted")
        heading = Text("Where a reply has each value", "heading")
        self._replies = holding(column(heading, self._preset, _reply_form(context, method, paths)))
        target = _target_form(context, method, with_access)
        self.setLayout(column(self.panel, scrolling(target, self._replies)))
        context.changed.connect(self._show_relevant)
        self.panel.stepped.connect(self._show_relevant)
        self._show_relevant()

    @property
    def _target(self) -> Target:
        target: Target = getattr(self._context.project.running, self._method)
        return target

    def _show_relevant(self) -> None:
        via = self._target.via
        self._replies.setHidden(via is Reach.NONE)
        self._preset.setHidden(via is not Reach.OPENAI)
        self._new_set.setHidden(via is Reach.NONE or self.panel.is_running)

    def _work(self) -> Work:
        if self._target.via is Reach.NONE:
            raise Refusal(
                "The workbench can ask the system itself, and time and keep each reply. "
                "Say below how it is reached."
            )
        return CollectWork(self._context.session, COLLECTORS[self._method])

    def _ask_for_set(self) -> None:
        intro = "Everything is asked again. Earlier results stay, and the newest set is scored."
        dialog = FormDialog(self, "New set of results", intro, "Start the set")
        name = dialog.line("Name", f"{clock.now().astimezone():%Y-%m-%d %H:%M}")
        collector = COLLECTORS[self._method]
        dialog.ask(lambda: self._context.change(start_new_set, collector, name.text()))
