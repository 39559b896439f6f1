from workbench.base.records import Authored, Observed
from workbench.model.project.field_types import Fraction
from workbench.model.project.method_settings import MethodSettings, MethodTerms


class ToyTerms(MethodTerms):
    SECTION = "toy"

    least_share: Fraction = 0.9


class Toy(ToyTerms, MethodSettings):
    CARRIED_OVER = ("owner",)

    owner: Authored = ""
    example: Observed = ""

    @property
    def terms(self):
        return self.narrowed(ToyTerms)


SETTINGS = Toy
