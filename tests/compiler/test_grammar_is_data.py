"""Properties over any names, any strings, any bytes and any web of imports."""

import ast
import keyword
import re
import tempfile
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

from cdpc.cli import main
from cdpc.compiler.driver import analyse
from cdpc.compiler.python_parser import load_parser, python_parser
from cdpc.language.diagnostics import GrammarError
from cdpc.language.limits import MOST_PACKETS
from cdpc.language.parser import TERMINALS
from cdpc.language.sources import DEEPEST_IMPORT, read_sources
from cdpc.language.tokens import TOKEN

PATH = Path(__file__).parent / "every-construct.cdpg"
TEXT = PATH.read_text()
SENTENCE = ["the", "dog", "barks", "."]
SYMBOLS = analyse(PATH).symbols.table.values()
NAMES = sorted({symbol.name for symbol in SYMBOLS if symbol.span})
CODE = ["'", '"', "'''", '"""', "\\", "\\N{", "{", "}", "%s", "#", ")", "+", "exit()", "coding:u7"]

few = settings(max_examples=15, phases=[Phase.explicit, Phase.generate])  # shrinking is slow
free_text = st.lists(
    st.sampled_from(CODE) | st.characters(codec="utf-8", exclude_characters="\n\r"), max_size=5
).map("".join)
python_names = st.sampled_from([*keyword.kwlist, "m", "r", "parse", "RULES", "__import__", "ª²"])
TAKEN = {
    *TERMINALS,
    *(symbol.name for symbol in SYMBOLS),
    *("kind", "rules"),  # an action's parameters
}
names = (python_names | st.from_regex(r"\w[\w$-]{0,5}", fullmatch=True)).filter(
    lambda name: name not in TAKEN
)


def source_of(text, **options):
    analysis = analyse(PATH, text, **options)
    return python_parser(analysis.program, analysis.lexicon, analysis.phrases)


def code_in(source):
    """All of the program but its literals, and the part of a function's name after its number."""
    found = []
    for node in ast.walk(ast.parse(source)):
        name = getattr(node, "id", None) or getattr(node, "attr", None) or getattr(node, "name", "")
        found.append((type(node), re.sub(r"^(rule_\d+_)\w*", r"\1", name or "")))
    return found


@pytest.fixture(scope="module")
def plain_code():
    return code_in(source_of(TEXT))


@few
@given(st.lists(names, min_size=len(NAMES), max_size=len(NAMES), unique=True))
def test_no_name_becomes_code(plain_code, new_names):
    renaming = dict(zip(NAMES, new_names, strict=True))
    del renaming["phrase"]  # a rule's name here, and a keyword too
    source = source_of(TOKEN.sub(lambda token: renaming.get(token[0], token[0]), TEXT))
    assert code_in(source) == plain_code
    assert f"({renaming['NN']} dog)" in load_parser(source).parse(SENTENCE)


def with_text(text):
    """The sample with this text in a message, gloss, example, comment, guess and table row."""
    quoted = text.replace("\\", "\\\\").replace('"', '\\"')
    grammar = re.sub('a verb|a noun|"one|the dog', lambda found: found[0] + quoted, TEXT)
    grammar = grammar.replace("    example", f"    #{text}\n    example")
    grammar += f'guess "g{quoted}" = DT\ntable "broken/parts/table.tsv"'
    return source_of(grammar, read=lambda _: f"#{text}\nt{''.join(text.split())} 1 DT")


@few
@given(free_text)
def test_no_string_becomes_code(text):
    source = with_text(text)
    assert code_in(source) == code_in(with_text("plain"))
    assert load_parser(source).parse(SENTENCE).startswith("(S (NP-SBJ-1 (DT the) (NN dog))")


def compile_files(files):
    """The result of `cdpc compile g.cdpg`, which must be output or a message that names a place."""
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        for name, content in files.items():
            Path(name).write_bytes(content)
        result = CliRunner().invoke(main, ["compile", "g.cdpg"], catch_exceptions=False)
        assert result.exit_code == (0 if Path("generated/g/parser.py").exists() else 2)
    assert result.exit_code == 0 or re.match(r"\S+:\d+:", result.stderr)
    return result


@given(
    st.integers(0, len(TEXT)), st.integers(0, 30), st.binary(max_size=4) | free_text.map(str.encode)
)
def test_any_bytes_in_a_grammar(start, length, inserted):
    content = TEXT.encode()
    compile_files({"g.cdpg": content[:start] + inserted + content[start + length :]})


ROW_PIECES = ["w", "x", " ", "\t", "\n", "1", "٣", "NN", "|", "(", ")", ",", "plural", "noun", "\0"]


@few
@given(st.lists(st.sampled_from(ROW_PIECES), max_size=8).map("".join))
def test_any_text_in_a_word_table(rest):
    compile_files({"g.cdpg": f'{TEXT}table "t"'.encode(), "t": f"w 1 NN{rest}".encode()})


@few
@given(free_text)
@example("\0")
@example("x" * 5000)
@example("")
def test_any_text_as_an_import(name):
    quoted = name.replace("\\", "\\\\").replace('"', '\\"')
    cause = "holds a NUL" if "\0" in name else "[missing-file]"
    assert cause in compile_files({"g.cdpg": f'import "x{quoted}"'.encode()}).stderr


def test_half_a_character_from_an_editor_is_a_diagnostic():
    with pytest.raises(GrammarError, match=r":2:7: error: this is half") as caught:
        analyse(PATH, 'tag A\nword "\ud83d" = A')
    assert str(caught.value).encode()


def test_a_long_string_that_never_closes_is_one_error():
    with pytest.raises(GrammarError) as caught:
        analyse(PATH, '"\\' * 200_000)
    assert len(caught.value.diagnostics) == 1


def test_the_number_of_packets_is_capped():
    packets = "".join(f"packet p{n} {{ use p{n + 1} }}\n" for n in range(MOST_PACKETS))
    with pytest.raises(GrammarError, match="may have 50,000 packets"):
        analyse(PATH, f"{packets}packet p{MOST_PACKETS} {{ }} start p0")


def write_imports(folder, graph):
    for file, imported in graph.items():
        text = "".join(f'import "f{other}"\n' for other in imported)
        (folder / f"f{file}.cdpg").write_text(f"{text}tag T{file}")
    return folder / "f0.cdpg"


@few
@given(st.lists(st.sets(st.integers(0, 5), max_size=2), min_size=6, max_size=6))
def test_any_web_of_imports_is_read_once_or_refused_as_a_cycle(tmp_path_factory, imports):
    graph, reached = {}, [0]
    for file in reached:
        graph[file] = imports[file] - {file}
        reached += graph[file] - set(reached)
    path = write_imports(tmp_path_factory.mktemp("web"), graph)
    try:
        TopologicalSorter(graph).prepare()
    except CycleError:
        with pytest.raises(GrammarError, match="import-cycle"):
            read_sources(path)
    else:
        assert len(read_sources(path).of_kind("tags")) == len(graph)


def test_the_depth_of_imports_is_capped_and_diamonds_do_not_multiply(tmp_path):
    def chain(depth):
        return write_imports(tmp_path, {n: [n + 1] * 2 * (n < depth) for n in range(depth + 1)})

    assert len(read_sources(chain(DEEPEST_IMPORT)).of_kind("tags")) == DEEPEST_IMPORT + 1
    with pytest.raises(GrammarError, match="nested more than"):
        read_sources(chain(DEEPEST_IMPORT + 1))
