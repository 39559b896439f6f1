"""Asking what only the user knows about a file, such as whether it corrects an earlier one."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QLineEdit, QWidget

from workbench.actions.importing.import_preview import ImportRequest
from workbench.base.errors import Refusal
from workbench.gui.dialogs.form import FormDialog
from workbench.gui.widgets.basic import Text, named
from workbench.gui.widgets.inputs import Choice
from workbench.readers.tables.questions import Question


def ask_questions(
    parent: QWidget,
    questions: Sequence[Question],
    with_answers: Callable[[dict[str, str]], ImportRequest],
    done: Callable[[ImportRequest], object],
) -> None:
    dialog = FormDialog(parent, "A question about this file", confirm="Continue", width=640)
    editors = {}
    for question in {question.option: question for question in questions}.values():
        dialog.include(Text(question.text))
        editor: Choice | QLineEdit = QLineEdit()
        if question.choices:
            # No answer is given in advance: the first would often be the most favourable.
            offered = [(c.label or c.value, c.value) for c in question.choices]
            editor = Choice([("Choose", ""), *offered])
        dialog.include(named(editor, question.text))
        editors[question.option] = editor

    def answered() -> ImportRequest:
        answers = {option: _answer_in(editor) for option, editor in editors.items()}
        if not all(answers.values()):
            raise Refusal("Answer each question.")
        return with_answers(answers)

    dialog.accepted.connect(lambda: done(answered()))
    dialog.ask(answered)


def _answer_in(editor: Choice | QLineEdit) -> str:
    return str(editor.value) if isinstance(editor, Choice) else editor.text().strip()
