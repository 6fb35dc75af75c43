"""From syntax trees to a Program."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from cdpc.compiler.actions import ActionLowering
from cdpc.compiler.bundles import Bundles
from cdpc.compiler.legality import preconditions
from cdpc.compiler.patterns import PatternLowering
from cdpc.compiler.phrases.lowering import Origin, PhraseLowering
from cdpc.compiler.phrases.packets import with_phrases
from cdpc.compiler.symbols import Symbols
from cdpc.compiler.words import LexiconLowering
from cdpc.graphs import reachable
from cdpc.language.diagnostics import GrammarError, Span, distinct_in_order, fault
from cdpc.language.limits import MOST_TEMPLATES, too_many_templates
from cdpc.language.locations import BUNDLED_MODELS
from cdpc.language.sources import Sources
from cdpc.language.syntax import Leaf, Node, leaves
from cdpc.program.lexicon import Lexicon
from cdpc.program.phrases import Phrases
from cdpc.program.program import Feature, Packet, Program, Rule

DEFAULT_PRIORITY = 10
MOST_USES = 1_000_000


class Lowering:
    def __init__(self, sources: Sources) -> None:
        self.sources, self.symbols = sources, Symbols(sources)
        self.words = LexiconLowering(sources, self.symbols)
        self.patterns = PatternLowering(self.symbols, self.words.listed())
        self.bundles = Bundles(self.symbols, self.patterns)
        self.actions = ActionLowering(self.symbols, self.bundles)
        self.origins: dict[str, Origin] = {}

    def lower(self, beginning: Span) -> tuple[Program, Lexicon, Phrases | None]:
        """`beginning` is where to report a fault of the grammar as a whole."""
        symbols, lexicon = self.symbols, self.words.lower(self.bundles)
        rules = sorted(self.rules(), key=lambda rule: rule.priority)
        packets, starts = tuple(self.packets()), self.start(beginning)
        phrase_lowering = PhraseLowering(self.sources, symbols, self.patterns, self.origins)
        phrases = phrase_lowering.lower(rules, starts["pattern"], bool(starts["packet"]))
        program = Program(
            name=self.sources.name,
            categories=tuple(self.bundles.categories.values()),
            functions=tuple(symbol.name for symbol in symbols.of_kind("function")),
            features=tuple(Feature(name, values) for name, values in symbols.values.items()),
            words=tuple(sorted(self.patterns.words)),
            registers=tuple(symbol.name for symbol in symbols.of_kind("register")),
            inherited=tuple(self.inherited()),
            packets=packets,
            start=tuple(starts["packet"]),
            fragment=self.fragment(),
            rules=tuple(rules),
            fallback=self.fallback(Path(beginning.file)),
        )
        self.check_unused_macros()
        if symbols.diagnostics:
            raise GrammarError(distinct_in_order(symbols.diagnostics))
        if phrases and phrases.by_name:
            program = with_phrases(program, phrases, self.origins)
        return program, Lexicon(lexicon), phrases

    def rules(self) -> Iterator[Rule]:
        templates, priorities = 0, self.packet_priorities()
        for packet, node in self.sources.members("rule"):
            self.symbols.declare(node.parts[0], "rule")
            with self.symbols.reporting():
                rule = self.rule(packet.text, node, priorities.get(packet.text))
                templates += len(rule.patterns)
                if templates > MOST_TEMPLATES:
                    raise too_many_templates(rule.span)
                yield rule
            if templates > MOST_TEMPLATES:
                return

    def packet_priorities(self) -> dict[str, Leaf]:
        """The priority that a packet gives those of its rules that state none."""
        found: dict[str, Leaf] = {}
        for packet, node in self.sources.members("priority"):
            with self.symbols.reporting():
                if found.setdefault(packet.text, node.parts[0]) is not node.parts[0]:
                    raise fault("duplicate", node.span, "a packet has one priority", "keep one")
                _priority(node.parts[0])
        return found

    def rule(self, packet: str, node: Node, packet_priority: Leaf | None) -> Rule:
        name, priority, patterns, body, *notes = node.parts
        errors_before = len(self.symbols.diagnostics)
        actions = self.actions.actions(body)
        complete = len(self.symbols.diagnostics) == errors_before
        messages = [note.parts[0] for note in notes if note.kind == "message"]
        if len(messages) > 1:
            raise fault("duplicate", messages[1].span, "a rule has one message", "join them")
        return Rule(
            name=name.text,
            packet=packet,
            priority=_priority(priority or packet_priority),
            patterns=self.patterns.patterns(patterns),
            preconditions=preconditions(actions) if complete else (),
            actions=tuple(action for action, _ in actions),
            message=messages[0].text if messages else None,
            examples=tuple(note.parts[0].text for note in notes if note.kind == "example"),
            text=" " * (node.span.column - 1) + node.text,
            span=name.span,
        )

    def packets(self) -> Iterator[Packet]:
        symbols = self.symbols.of_kind("packet")
        users: dict[str, list[str]] = {symbol.name: [] for symbol in symbols}
        for extension in self.sources.of_kind("packet_extension"):
            with self.symbols.reporting():
                self.symbols.resolve(extension.parts[0], "packet")
        for user, node in self.sources.members("use"):
            for name in leaves(node.parts[0]):
                with self.symbols.reporting():
                    users[self.symbols.resolve(name, "packet").name].append(user.text)
        uses = 0
        for symbol in symbols:
            assert symbol.node and symbol.span
            activators = tuple(reachable([symbol.name], users))
            if (uses := uses + len(activators)) > MOST_USES:
                message = f"packets use one another, directly or not, over {MOST_USES:,} times"
                raise fault("limit", symbol.span, message, "shorten the chains of `use`")
            ordered = symbol.node.kind == "ordered_packet"
            yield Packet(symbol.name, activators, ordered, symbol.span)

    def inherited(self) -> Iterator[str]:
        for node in self.sources.of_kind("inherited"):
            for name in leaves(node.parts[0]):
                with self.symbols.reporting():
                    symbol = self.symbols.resolve(name, "register", "feature", "value")
                    yield symbol.name if symbol.kind == "register" else self.symbols.feature(name)

    def start(self, beginning: Span) -> dict[str, list[str]]:
        """The packets and the patterns that `start` names."""
        names: dict[str, list[str]] = {"packet": [], "pattern": []}
        with self.symbols.reporting():
            node = self.sources.final("start_packets")
            if node is None and not self.sources.of_kind("phrase_pattern"):
                message = "the grammar does not say which packets are active at first"
                raise fault("no-start", beginning, message, "add `start PACKET`, or a pattern")
            for name in leaves(node and node.parts[0]):
                names[self.symbols.resolve(name, "packet", "pattern").kind].append(name.text)
        return names

    def fragment(self) -> str | None:
        with self.symbols.reporting():
            if node := self.sources.final("fragment"):
                return self.symbols.resolve(node.parts[0], "label").name
        return None

    def fallback(self, grammar: Path) -> str | None:
        with self.symbols.reporting():
            if node := self.sources.final("fallback"):
                return _model_reference(node.parts[0], grammar)
        return None

    def check_unused_macros(self) -> None:
        """A slip in a macro that nothing uses yet is still a slip."""
        used = set(self.symbols.used)
        for symbol in self.symbols.of_kind("definition", "condition", "action"):
            assert symbol.node is not None
            with self.symbols.reporting():
                if symbol.kind == "definition":
                    self.patterns.description(symbol.node.parts[0], "current")
                elif symbol.kind == "condition":
                    self.patterns.named_condition(symbol.node.parts[0])
                else:
                    self.actions.check_macro(symbol.node)
        self.symbols.used = used


def _model_reference(name: Leaf, grammar: Path) -> str | None:
    """A file is named from the folder of the file that declares it, and kept from the grammar's."""
    if not name.quoted and name.text == "none":
        return None
    if not name.quoted or not name.text:
        remedy = 'write `fallback "treebank"`, a model file in quotes, or `fallback none`'
        raise fault("syntax", name.span, "this names no model", remedy)
    if name.text in BUNDLED_MODELS or os.path.isabs(name.text):
        return name.text
    folder = Path(os.path.relpath(Path(name.span.file).parent, grammar.parent))
    return f"./{(folder / name.text).as_posix()}"


def _priority(written: Leaf | None) -> int:
    if written is None:
        return DEFAULT_PRIORITY
    if not (written.text.isascii() and written.text.isdigit() and len(written.text) < 10):
        remedy = f"write a whole number; lower wins, and the default is {DEFAULT_PRIORITY}"
        raise fault("syntax", written.span, f"{written.text} is no priority", remedy)
    return int(written.text)
