"""cdpc: a compiler for deterministic natural-language grammars."""

from cdpc.api.load import load
from cdpc.api.parser import Parser
from cdpc.api.result import Problem, Result
from cdpc.errors import CdpcError
from cdpc.trees.spans import Constituent
from cdpc.trees.tree import Tree

__version__ = "0.1.0"
__all__ = ["CdpcError", "Constituent", "Parser", "Problem", "Result", "Tree", "load"]
