"""Gradual learning of weights in Noisy Harmonic Grammar."""

from otdsl.grammar.models import Framework
from otdsl.learn.gradual.base import Gradual
from otdsl.learn.gradual.options import OPTIONS
from otdsl.learn.settings import Settings


class NoisyHg(Gradual):
    """The learner `noisy-hg`."""

    summary = "Gradual learning in Noisy Harmonic Grammar"
    options = OPTIONS

    @classmethod
    def framework(cls, settings: Settings) -> Framework:
        return "noisy-hg"
