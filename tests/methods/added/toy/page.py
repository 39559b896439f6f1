from workbench.gui.pages.method.method_page import MethodPage
from workbench.gui.widgets.basic import Text, scrolling
from workbench.gui.widgets.fields import TypedField
from workbench.gui.widgets.form import Form
from workbench.rules.finding import Topic


class ToyPage(MethodPage):
    topic = Topic("toy")
    lead = "Whether enough checks held."

    def build(self):
        super().build()
        self._counted = Text("")
        target = TypedField(self.context, "toy.least_share", "Least share", percent=True)
        self.add_tab("Target", scrolling(self._counted, Form(230).add(target)))

    def present(self, result):
        self._counted.setText(f"Counted {result.denominator} checks.")
