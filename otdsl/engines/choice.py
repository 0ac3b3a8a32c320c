"""Which engine evaluates a grammar."""

from otdsl.engines.enumeration.cache import CandidateCache
from otdsl.engines.enumeration.engine import Enumeration
from otdsl.engines.protocol import Budget, Engine
from otdsl.grammar.grammar import Grammar


def engine_for(grammar: Grammar, budget: Budget, cache: CandidateCache | None = None) -> Engine:
    """With a `cache`, the engine does no work again that it did for the same phonology and input."""
    return Enumeration(grammar, budget, cache)
