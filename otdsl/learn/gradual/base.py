"""What the gradual learners have in common."""

from abc import abstractmethod

from otdsl.grammar.models import Framework
from otdsl.learn.base import Control, Family, Learner
from otdsl.learn.gradual.options import GAP, NOISE, SAMPLES
from otdsl.learn.gradual.run import GradualRun
from otdsl.learn.gradual.training import Training
from otdsl.learn.settings import Settings
from otdsl.learn.shared_options import NEGATIVE
from otdsl.tableaux import Coverage, Observations, Tableaux


class Gradual(Learner):
    """A learner that moves its values a little after each error."""

    family = Family.GRADUAL
    random = True

    def __init__(self, tableaux: Tableaux, settings: Settings) -> None:

        super().__init__(tableaux, settings)
        self.training = Training(tableaux, settings, self.framework(settings))

    @classmethod
    @abstractmethod
    def framework(cls, settings: Settings) -> Framework: ...

    @classmethod
    def coverage(cls, settings: Settings) -> Coverage:
        return Coverage.RANKINGS if cls.framework(settings) == "stochastic-ot" else Coverage.ALL

    @classmethod
    def idle(cls, settings: Settings, tableaux: Tableaux) -> dict[str, str]:
        reasons = {} if tableaux.always else {GAP.key: "no `always` ranks these constraints"}
        if cls.framework(settings) == "maxent":
            return reasons | {NOISE.key: "MaxEnt has no noise", SAMPLES.key: "MaxEnt's outputs are computed exactly"}
        if cls.framework(settings) == "stochastic-ot":
            return reasons | {NEGATIVE.key: "ranking values may always be below 0"}
        return reasons

    def run(self, observations: Observations, control: Control) -> GradualRun:
        return self.training.run(observations, control)
