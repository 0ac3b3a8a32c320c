"""Boersma's Gradual Learning Algorithm, for Stochastic OT or for MaxEnt."""

from otdsl.grammar.models import Framework
from otdsl.learn.gradual.base import Gradual
from otdsl.learn.gradual.options import OPTIONS
from otdsl.learn.settings import Option, Settings, choice

MODEL = Option(
    "model",
    choice("stochastic-ot", "maxent"),
    "stochastic-ot",
    "What the values are: ranking values, or MaxEnt weights that are learned word by word, without noise.",
)


class Gla(Gradual):
    """The learner `gla`."""

    summary = "Gradual Learning Algorithm"
    options = (*OPTIONS, MODEL)

    @classmethod
    def framework(cls, settings: Settings) -> Framework:
        return "maxent" if settings[MODEL] == "maxent" else "stochastic-ot"
