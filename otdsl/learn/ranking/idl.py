"""The Inconsistency Detection Learner (Tesar): a ranking for words with hidden structure, whenever there is one."""

from otdsl.arrays import Indices
from otdsl.grammar.models import Ranking
from otdsl.learn.ranking.base import BatchDemotion, RankingRun
from otdsl.logic.arguments.ranking_data import RankingData
from otdsl.logic.erc.rcd import Strata


class Idl(BatchDemotion):
    """The learner `idl`. The search is in `logic/arguments/parse_search.py`."""

    summary = "Inconsistency Detection Learner"

    def from_search(self, data: RankingData, strata: Strata, parses: Indices) -> RankingRun:
        return RankingRun(model=Ranking(strata), correct=True, parses=tuple(parses[data.choices > 1].tolist()))
