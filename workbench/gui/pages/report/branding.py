"""The firm's name, logo, colour and paper."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QSizePolicy

from workbench.actions.exporting.logo import set_logo
from workbench.gui.context import Context
from workbench.gui.dialogs.files import ask_paths
from workbench.gui.widgets.basic import button, holding, row
from workbench.gui.widgets.fields import ChoiceField, TypedField
from workbench.gui.widgets.form import Form
from workbench.gui.widgets.picture import Picture


class BrandingForm(Form):
    def __init__(self, context: Context) -> None:
        super().__init__(stacked=True)
        self._context = context
        self._logo = Picture("Logo")
        self._logo.setFixedSize(110, 52)
        self._logo.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._colour = TypedField(context, "branding.colour", "Colour")
        self._remove = button("Remove", self._remove_logo)
        hint = "Optional: a folder of your own templates"
        self.add(TypedField(context, "branding.firm", "Firm"))
        choose = button("Choose…", self._choose_logo)
        self.add_row("Logo", holding(row(self._logo, choose, self._remove, None)))
        self.add_row("Colour", holding(row(self._colour, button("Pick…", self._pick_colour))))
        self.add(ChoiceField(context, "branding.paper", "Paper"))
        self.add(TypedField(context, "branding.templates", "Templates", placeholder=hint))
        self.setEnabled(not context.read_only)
        context.changed.connect(self._load)
        self._load()

    def _load(self) -> None:
        logo = self._context.project.branding.logo
        self._logo.present(self._context.image(logo), "None")
        self._remove.setEnabled(bool(logo))

    def _remove_logo(self) -> None:
        self._context.edit("Remove the logo", {"branding.logo": ""})

    def _choose_logo(self) -> None:
        def take(paths: list[Path]) -> None:
            self._context.change(set_logo, paths[0])

        kinds = "Pictures (*.png *.jpg *.jpeg)"
        ask_paths(self, self._context.preferences, "Choose a logo", take, kinds=kinds)

    def _pick_colour(self) -> None:
        dialog = QColorDialog(QColor(self._context.project.branding.colour), self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.colorSelected.connect(lambda colour: self._colour.save(colour.name()))
        dialog.open()
