"""Recursive Constraint Demotion (Tesar & Smolensky): every constraint as high as the data allow."""

from otdsl.learn.ranking.base import BatchDemotion


class Rcd(BatchDemotion):
    """The learner `rcd`. The algorithm is `demote`, in `logic/erc/rcd.py`."""

    summary = "Recursive Constraint Demotion"
