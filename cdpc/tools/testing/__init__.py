"""Running a grammar's examples and corpus files."""

from cdpc.tools.testing.runner import Failure, Report, run_tests

__all__ = ["Failure", "Report", "run_tests"]
