"""Parsers for grammars that are given as text."""

from functools import cache
from pathlib import Path

from cdpc.api.deterministic import DeterministicParser, with_meanings
from cdpc.compiler.driver import analyse, build
from cdpc.compiler.python_parser import load_parser, python_parser
from cdpc.net.training import train_net

HOME = """
list device {
  | "lamp" with {domain: "light"}
  | "kitchen light[s]" => "kitchen" with {domain: "light"}
  | "front door" with {domain: "lock"}
}
list room { "hall" | "living room" }
number level = 0 to 100
text item
skip "please", "can you"
pattern state { "on" => true | "off" => false }
pattern place { "in [the]" room }
pattern command {
  | "(turn|switch)" (state & "[the]" device) [place] where domain ["light"] => {device, state, room}
  | "lock [the]" device where domain ["lock"] => {lock: device}
  | "set [the]" device "to" level "[percent|%]" => {device, level}
  | "lights" state [place] => {state, room}
  | "add" item "to my list" => {item}
}
"""


@cache
def parser_for(text, decider="net"):
    grammar = build(analyse(Path("grammar.cdpg"), text))
    net = train_net(grammar, repair=None) if decider == "net" else None
    return with_meanings(DeterministicParser(grammar, decider, net))


def meaning(grammar, text):
    return parser_for(grammar, "rules").parse(text).meaning


def oracle_for(text):
    analysis = analyse(Path("grammar.cdpg"), text)
    return load_parser(python_parser(analysis.program, analysis.lexicon, analysis.phrases))
