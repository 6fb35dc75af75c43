"""The sentences that two versions of a grammar treat differently."""

from cdpc.tools.comparing.comparison import Comparison, Difference, summary
from cdpc.tools.comparing.search import find_differences

__all__ = ["Comparison", "Difference", "find_differences", "summary"]
