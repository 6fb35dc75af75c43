"""What a grammar does on many sentences: firings, ties and failures."""

from cdpc.tools.coverage.measuring import measure_coverage
from cdpc.tools.coverage.report import Cause, Coverage, Tie

__all__ = ["Cause", "Coverage", "Tie", "measure_coverage"]
