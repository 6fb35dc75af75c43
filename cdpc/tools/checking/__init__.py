"""Finding faults in a grammar without parsing anything."""

from cdpc.tools.checking.checker import check_grammar, diagnostic_json, findings

__all__ = ["check_grammar", "diagnostic_json", "findings"]
