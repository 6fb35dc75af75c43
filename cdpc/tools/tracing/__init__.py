"""Following a parse step by step."""

from cdpc.tools.tracing.display import trace_lines
from cdpc.tools.tracing.tracer import Step, Trace, trace

__all__ = ["Step", "Trace", "trace", "trace_lines"]
