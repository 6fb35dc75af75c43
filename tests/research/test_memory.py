import json
import pickle
import re
import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import cdpc
from cdpc.cli.commands.learn.models import traces_command as command
from cdpc.compiler.driver import compile_grammar, compile_text
from cdpc.errors import CdpcError, InputError
from cdpc.machine.engine import Engine
from cdpc.machine.stepper import Stepper
from cdpc.program import layout as at
from cdpc.program.program import CELLS
from cdpc.proof.generation import generate
from cdpc.research.memory.cells import NO_CELL, StackCells, Symbols
from cdpc.research.memory.inputs import BufferView
from cdpc.research.memory.model import read_model, write_model
from cdpc.research.memory.settings import MEMORIES, Settings
from cdpc.research.memory.transitions import assemble, linearise
from cdpc.research.recording import accepted, replay
from cdpc.text.sentence import Sentence
from cdpc.trees.penn import read_tree
from tests.research.measures import exact_decoder, was_balanced

torch = pytest.importorskip("torch")

from cdpc.research.memory import training, words  # noqa: E402
from cdpc.research.memory.parser import MemoryParser  # noqa: E402
from cdpc.research.memory.recurrent import RecurrentNet  # noqa: E402

# The same buffer calls for different steps, so only a memory can tell which.
ECHO = """
tag A, B, C  phrase S, L, R  word "a" = A  word "b" = B  word "c" = C  start first
packet first {
  rule after-a { [A] => create S; attach 1st; activate left  example "a c c" }
  rule after-b { [B] => create S; attach 1st; activate right  example "b c" }
}
packet left { use end  rule left-c { [C] => create L; attach 1st; drop; attach 1st } }
packet right { use end  rule right-c { [C] => create R; attach 1st; drop; attach 1st } }
packet end { rule end { [empty] => finish } }
"""


@pytest.fixture(scope="module")
def engine():
    return cdpc.load("core", decider="rules").engine


@pytest.fixture(scope="module")
def parses(engine):
    return accepted(engine, list(map(Sentence, generate(engine.grammar, 260, seed=3))))


@pytest.fixture(scope="module")
def models(engine, parses):
    """Each knows a few sentences by heart."""
    settings = Settings(width=64, updates=60)
    return {name: training.train(engine, parses[:6], name, settings)[0] for name in MEMORIES}


@pytest.fixture(params=MEMORIES)
def model(request, models):
    return models[request.param]


@pytest.mark.slow
@pytest.mark.parametrize("memory", MEMORIES)
def test_a_short_run_learns_much_of_core(memory, engine, parses):
    model, _ = training.train(engine, parses[:200], memory, Settings(width=64, updates=150))
    found = MemoryParser(model).parse_batch([parse.sentence for parse in parses[200:]])
    same = [a.tree == b.tree for a, b in zip(found, parses[200:], strict=True)]
    assert np.mean(same) >= 0.6


@pytest.mark.parametrize("text", ["", ".", "of left Zork , barks ( ? 日本", "dog of " * 40])
def test_any_words_come_out_in_a_tree(model, text):
    result = MemoryParser(model).parse(tokens := text.split())
    assert (result.tree.words() if tokens else []) == [t.replace("(", "-LRB-") for t in tokens]
    assert len(json.loads(json.dumps(result.as_json()))["word_strengths"] or []) == len(tokens)
    assert not result.grammatical


def test_a_pinned_tag_is_kept_though_training_never_showed_it(model):
    assert MemoryParser(model).parse(["They", ("can", "WP"), "fish", "."]).tags[1] == "WP"


def test_a_result_is_the_same_alone_in_a_batch_and_from_a_file(model, parses, tmp_path):
    write_model(path := tmp_path / "net", model)
    sentences = [parse.sentence for parse in parses[:5]]
    shipped = pickle.loads(pickle.dumps(cdpc.load(path)))
    alone = [MemoryParser(model).parse(sentence).as_json() for sentence in sentences]
    assert [result.as_json() for result in shipped.parse_batch(sentences)] == alone


def test_parsing_scores_steps_as_training_does(model, parses):
    """Training works on padded batches, and parsing a step at a time."""
    parser, scores = MemoryParser(model), []
    net = parser.net

    def is_right(parse):
        steps = [choice.step for choice in parser.run([parse.sentence])[0].choices]
        return steps == parse.steps or list(map(net.step_name, steps)) == linearise(parse.tree)

    right = list(filter(is_right, parses[:6]))
    batch = list(net.examples(net.engine, right))
    net.chooser.register_forward_hook(lambda _, __, output: scores.append(output))
    net.loss(batch)
    together = scores.pop()
    parser.run([parse.sentence for parse in right])
    assert len(right) > 3
    assert torch.allclose(torch.cat(scores), together, atol=1e-4)


@pytest.mark.parametrize("output", range(0, 48, 7))
def test_a_net_that_always_wants_one_step_still_ends(model, output):
    parser = MemoryParser(model)
    scores = torch.eye(len(model.shape.outputs))[None, output % len(model.shape.outputs)]
    parser.net.chooser.register_forward_hook(lambda *_: scores)
    (outcome,) = parser.run([Sentence(tokens := ["The", "dog", "of", "John", "left", "."])])
    assert outcome.tree.words() == tokens
    assert len(outcome.choices) <= words.BUDGET_AT_START + at.STEPS_PER_WORD * len(tokens)


# After "a" and after "b" the same phrase comes into the buffer, over different stacks.
TWO_STACKS = """
tag A, B, C  phrase S, T, P  feature marked  inherit marked
word "a" = A  word "b" = B  word "c" = C  start first
packet first {
  rule after-a { [A] => create S; label marked; attach 1st; activate phrase-p }
  rule after-b { [B] => create T; attach 1st; activate phrase-p, idle }
}
packet phrase-p {
  rule build { [C] => create P; attach 1st; drop }
  rule take-marked { [P, marked] => attach 1st }
  rule take { [P] => attach 1st }
  rule end { [empty] => finish }
}
packet idle { rule never-fires { [A] => attach 1st } }
"""


def test_the_view_of_the_buffer_is_blind_to_the_stack():
    engine = Engine(compile_text(TWO_STACKS))
    parses = accepted(engine, [Sentence(["a", "c"]), Sentence(["b", "c"])])
    marked, plain = RecurrentNet.examples(engine, parses)
    assert marked.steps[2] != plain.steps[2]
    assert np.array_equal(marked.buffers[1:], plain.buffers[1:])
    assert len(np.unique(marked.buffers, axis=0)) == len(marked.steps)


def test_the_buffers_bits_are_those_that_name_only_cells(engine):
    program, bits = engine.grammar.program, engine.grammar.encoding.bits
    others = "|".join(program.places[len(CELLS) :])
    names_other = re.compile(rf"^({others}) |agree\((\w+, )?({others}),")
    wanted = [n for n, bit in enumerate(bits) if not names_other.search(str(bit))]
    assert BufferView(engine.grammar).bits.tolist() == wanted


def test_a_trace_is_numbered_by_the_insert_that_made_it():
    """Stored RAAMs have a unit for each `insert` of each template, even where texts repeat."""
    grammar = compile_text(
        'tag A, B  phrase S  word "a" = A  word "b" = B  start p\n'
        'packet p { rule go { [A] or [B] => create S; insert "*"; insert "0"; attach 1st } }'
    )
    stepper = Stepper(Engine(grammar), Sentence(["b"]))
    stepper.take(stepper.decide("rules"))
    top, children = stepper.item_at("current"), [None]
    while child := stepper.next_child(top, children[-1]):
        children.append(child)
    assert list(map(stepper.insertion, children[1:])) == [2, 3, None]


def test_the_recurrent_net_chooses_from_the_buffers_alone(models, parses):
    """Shown one sentence's buffers, with no machine at all, it makes the same choices."""
    parser = MemoryParser(models["recurrent"])
    net = parser.net
    for parse in parses[:10]:
        (outcome,), (example,) = parser.run([parse.sentence]), net.examples(net.engine, [parse])
        score, state, chosen, steps = net.scorer(None), None, [], parse.steps
        for row in np.unpackbits(example.buffers, 1)[:, net.inputs]:
            scores, state = score(torch.from_numpy(row[None]), state)
            chosen.append(net.shape.outputs[scores.argmax()])
        assert (chosen == steps) == ([choice.step for choice in outcome.choices] == steps)


def test_the_words_net_runs_no_machine(models, parses):
    net = MemoryParser(models["words"]).net
    net.engine.new_state = net.engine.run = None
    assert net.parse(parses[0].sentence).tree.words() == list(parses[0].sentence.tokens)


def test_cells_kept_step_by_step_are_those_of_the_whole_stack(engine, parses):
    symbols = Symbols(engine.grammar)

    def nested(cells, number):
        if number == NO_CELL:
            return None
        symbol, before, inside = cells[number - 1]
        return symbol.tobytes(), nested(cells, before), nested(cells, inside)

    def children(stepper, node):
        found, child = None, stepper.next_child(node)
        while child is not None:
            found = symbols.of(stepper, child, False).tobytes(), found, children(stepper, child)
            child = stepper.next_child(node, child)
        return found

    def stack(stepper, node):
        below = None if node == at.BOTTOM else stack(stepper, stepper.parent(node))
        return symbols.of(stepper, node, True).tobytes(), below, children(stepper, node)

    for parse in parses[:20]:
        memory = None
        for stepper, _ in replay(engine, parse):
            memory, top = memory or StackCells(symbols, stepper), stepper.item_at("current")
            assert nested(memory.cells, memory.stack()) == stack(stepper, top)


def test_exact_decoding_is_that_of_a_decoder_left_to_itself(models, parses):
    net = MemoryParser(models["raam"]).net
    raam, units = net.raam, np.array(net.shape.units)
    printed = Symbols(net.engine.grammar).is_printed[units]

    def encode(forest, cell):
        if cell == NO_CELL:
            return torch.zeros(1, raam.width)
        symbol = torch.tensor(np.unpackbits(forest.symbols[cell])[units]).float()
        return raam.encode(symbol, torch.cat([encode(forest, c) for c in forest.parts[cell]], 1))

    def decode(code, levels):
        said = raam.decode_symbols(code)[0].numpy() > 0
        pairs = zip(raam.decode_parts(code), said[-2:], strict=True)
        parts = [levels and decode(part[None], levels - 1) if on else None for part, on in pairs]
        return said[:-2][printed].tolist(), parts

    def true(forest, cell):
        parts = [true(forest, part) if part else None for part in forest.parts[cell]]
        return np.unpackbits(forest.symbols[cell])[units][printed].tolist(), parts

    found = []
    for example in net.examples(net.engine, parses[:10]):
        forest, roots = example.forest, np.r_[example.stacks[::2], example.tree]
        slow = [decode(encode(forest, r), forest.heights[r]) == true(forest, r) for r in roots]
        assert exact_decoder(net)(forest, roots).tolist() == slow
        found += slow
    assert 0.1 < np.mean(found) < 1


@pytest.mark.parametrize("name", ["core", pytest.param("english", marks=pytest.mark.slow)])
def test_transitions_give_back_the_tree(name):
    engine = cdpc.load(name, decider="rules").engine
    for parse in accepted(engine, list(map(Sentence, generate(engine.grammar, 200)))):
        tree = assemble(linearise(parse.tree), parse.sentence.tokens, "F")
        assert tree == parse.tree


@given(st.lists(st.sampled_from(["(A", "(B-1", ")A", "=T", "**-1"])), st.integers(0, 30))
def test_any_transitions_make_a_tree_with_every_word(transitions, place):
    transitions = [*transitions[:place], "=T", *transitions[place:], "$"]
    tokens = [f"({n}" for n in range(transitions.count("=T"))]
    tree = assemble(transitions, tokens, "F")
    assert tree.words() == [token.replace("(", "-LRB-") for token in tokens]
    assert all(node.children for node in tree.subtrees())
    assert assemble(linearise(tree), tokens, "G") == tree


@pytest.mark.parametrize(
    ("written", "brackets", "is_changed"),
    [
        ("(A =T )B $", "(A (T w))", False),
        ("(A (B =T $", "(A (B (T w)))", True),
        (")A (A (B )B =T )A )A $", "(A (T w))", True),
        ("=T $", "(F (T w))", True),
        ("(A =T )A ** $", "(F (A (T w)) (-NONE- *))", True),
    ],
)
def test_unbalanced_transitions_are_balanced(written, brackets, is_changed):
    assert str(assemble(written.split(), ["w"], "F")) == brackets
    assert was_balanced(written.split(), read_tree(brackets)) == is_changed


def test_training_stops_early_when_held_out_loss_stalls(engine, parses, monkeypatch):
    losses = iter([3, 2, 2.5, 2.1, 2, 4])
    monkeypatch.setattr(training, "_loss", lambda *_: next(losses))
    assert training.train(engine, parses[:10], "words", Settings(8, 40))[1] == 20


def test_the_seed_fixes_the_weights_and_leaves_torchs_own_alone(engine, parses):
    before = torch.get_rng_state()
    first, again, other = (
        training.train(engine, parses[:5], "raam", Settings(8, 3, seed))[0].weights
        for seed in (1, 1, 2**70)
    )
    assert all(np.array_equal(first[name], again[name]) for name in first)
    assert not any(np.array_equal(first[name], other[name]) for name in first)
    assert torch.equal(torch.get_rng_state(), before)


@pytest.mark.parametrize("memory", MEMORIES)
def test_the_command_learns_what_only_a_memory_can(memory, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "echo.cdpg").write_text(ECHO)
    compile_grammar(tmp_path / "echo.cdpg")
    lines = [first + " c" * count for first in "ab" for count in (0, 1, 2, 3, 5, 200)]
    (tmp_path / "s.txt").write_text("\n".join([*lines, "c"]))
    options = ["--memory", memory, "--width", "32", "--updates", "120"]
    result = CliRunner().invoke(command, ["-g", "echo.cdpg", "s.txt", "-o", "m", *options])
    assert "left out 2 of 13" in result.output
    assert "left out 1 of 11" in result.output
    (tmp_path / "echo.cdpg").unlink()
    assert str(cdpc.load("m").parse("a c c c c").tree) == f"(S (A a){' (L (C c))' * 4})"
    assert str(cdpc.load("m").parse("b c c c c").tree) == f"(S (B b){' (R (C c))' * 4})"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-o m", "Missing argument 'SENTENCES...'"),
        ("s.txt -o m --width 128", "--width applies only with --memory"),
        ("--memory raam -o s.txt/m", "cannot write"),
        ("s.txt --memory words -o m", "accept none"),
    ],
)
def test_bad_usage_is_refused_before_training(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(training, "fit", None)
    (tmp_path / "s.txt").write_text("of of\n")
    result = CliRunner().invoke(command, ["-g", "core", *arguments.split()])
    assert message in result.output + str(result.exception)
    assert isinstance(result.exception, CdpcError | SystemExit)


def test_a_damaged_model_is_refused(models, tmp_path):
    write_model(path := tmp_path / "m.model", models["raam"])
    whole = path.read_bytes()
    for content in (whole[:-9], whole.replace(b'"width": 64', b'"width": 65')):
        path.write_bytes(content)
        with pytest.raises(InputError, match="damaged"):
            read_model(path)


WITHOUT_TORCH = """
import sys
sys.modules["torch"] = None
from cdpc.cli import main
for line in sys.argv[1:]:
    sys.argv = ["cdpc", *line.split()]
    try:
        main()
    except SystemExit as end:
        print("exit", end.code or 0)
"""


def test_only_a_memory_needs_torch(models, tmp_path):
    write_model(tmp_path / "words.model", models["words"])
    (tmp_path / "s.txt").write_text("John left .\n")
    learn = "learn traces -g core s.txt -o m"
    lines = learn, "parse -m m s.txt", f"{learn} --memory raam", "parse -m words.model s.txt"
    run = subprocess.run(
        [sys.executable, "-c", WITHOUT_TORCH, *lines], cwd=tmp_path, capture_output=True, text=True
    )
    exits = [line for line in run.stdout.splitlines() if line.startswith("exit")]
    assert exits == ["exit 0", "exit 0", "exit 2", "exit 2"]
    assert run.stderr.count("pip install 'torch>=") == len(run.stderr.splitlines()) == 2
