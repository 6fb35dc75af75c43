"""Whatever a grammar file holds, the result is a parser or a diagnostic, and text stays text."""

import ast
import random
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cdpc.compiler.driver import analyse, build, generated_files
from cdpc.compiler.python_parser import load_parser, python_parser
from cdpc.language.diagnostics import GrammarError
from cdpc.machine.engine import Engine
from cdpc.text.sentence import Sentence

PATH = Path(__file__).parent / "every-construct.cdpg"
TEXT = PATH.read_text()
TOKEN = re.compile(r'"[^"]*"|[\w$-]+|=>|\+=|\S')
SENTENCES = ["the dog barks .", "runs the dog", "the Rex barks", ". ."]


def outcome(text):
    """The analysis of a grammar, or None once its diagnostics have been shown to print."""
    try:
        return analyse(PATH, text)
    except GrammarError as error:
        assert all(d.span.line >= 1 and d.remedy for d in error.diagnostics)
        assert "^" in str(error)
        return None


def assert_both_machines_agree(analysis):
    parser = load_parser(generated_files(analysis)["parser.py"].decode())
    sentences = [Sentence(line.split()) for line in SENTENCES]
    run = Engine(build(analysis), mode="plain").run(sentences, "rules")
    for sentence, brackets in zip(sentences, run.brackets, strict=True):
        try:
            assert (parser.parse(sentence.tokens) or "") == brackets
        except parser.RuleLoop:
            assert brackets == ""


def test_the_sample_uses_every_construct_and_parses():
    analysis = analyse(PATH)
    assert analysis.warnings == []
    assert_both_machines_agree(analysis)
    assert load_parser(python_parser(analysis.program, analysis.lexicon, analysis.phrases)).parse(
        SENTENCES[0].split()
    ) == ("(S (NP-SBJ-1 (DT the) (NN dog)) (VP (VP (VB barks) (-NONE- *-1))) (. .))")


def is_free_text(match):
    """What a writer may spell as they like: a new rule's name, a new word, or prose."""
    before = TEXT[: match.start()].split()[-1:]
    if match[0].startswith('"'):
        return match[0] not in ('"the"', '"barks"')
    return before == ["rule"]


def test_a_typo_never_compiles_silently():
    silent = []
    for match in TOKEN.finditer(TEXT):
        if re.match(r'[\w"]', match[0]) and not is_free_text(match):
            cut = match.end() - match[0].endswith('"')
            analysis = outcome(f"{TEXT[:cut]}q{TEXT[cut:]}")
            if analysis and not analysis.warnings:
                silent.append((match[0], TEXT.count("\n", 0, cut) + 1))
    assert silent == []


def mutant(seed):
    generator, tokens = random.Random(seed), TOKEN.findall(TEXT)
    names = [token for token in tokens if token[0].isalnum()]
    position = generator.randrange(len(tokens))
    if seed % 4 == 0:
        tokens[position : position + generator.randint(0, 3)] = generator.sample(tokens, seed % 3)
    elif tokens[position][0].isupper():
        tokens[position] = generator.choice([name for name in names if name[0].isupper()])
    else:
        tokens[position] = generator.choice([*names, "empty", "filled", "shifted", "3rd"])
    return " ".join(token + "\n" * (token in "{};") for token in tokens)


def test_mutants_give_diagnostics_or_two_machines_that_agree():
    compiled = list(filter(None, (outcome(mutant(seed)) for seed in range(200))))
    assert 10 < len(compiled) < 190
    for analysis in compiled:
        assert_both_machines_agree(analysis)


@given(st.lists(st.sampled_from(TOKEN.findall(TEXT)) | st.text(max_size=3), max_size=20))
def test_any_text_gives_a_grammar_or_diagnostics(pieces):
    if analysis := outcome(" ".join(pieces)):
        assert_both_machines_agree(analysis)


def test_a_grammar_without_rules_parses_nothing():
    assert_both_machines_agree(outcome("packet p { } start p"))


def chain(line, count):
    return "\n".join(line.format(n=n, m=n + 1) for n in range(count))


def rule(pattern, actions="attach 1st"):
    return f"\npacket big {{ rule big {{ {pattern} => {actions} }} }}"


PAST_A_LIMIT = {
    "brackets": rule(f"[{'(' * 5000}NN{')' * 5000}]"),
    "definitions": chain("define d{n} = d{m}, DT", 200) + "\ndefine d200 = NN",
    "doubling": chain("define d{m} = (d{n}, DT) | (not d{n}, VB)", 50) + "\ndefine d0 = NN",
    "conditions": chain("condition c{n} = c{m}", 200) + "\ncondition c200 = inside",
    "alternatives": rule(f"[{', '.join(['never NN | never VB'] * 50)}]"),
    "actions": chain("action a{m} {{ a{n}; a{n} }}", 18) + "\naction a0 { attach 1st }",
    "registers": chain("register r{n}", 100),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_a_grammar_that_explodes_is_refused(name):
    with pytest.raises(GrammarError) as caught:
        analyse(PATH, TEXT + PAST_A_LIMIT[name])
    assert "limit" in {diagnostic.code for diagnostic in caught.value.diagnostics}


AWKWARD = ["'", "'''", '"""', "\\", "\\n", "{x}", "%s", "#", "\x00", "\x1b", "\u202e", "é", "🩷"]


def parser_with(text):
    """The sample's parser.py, with this text in each place where a grammar may hold any."""
    quoted = text.replace("\\", "\\\\").replace('"', '\\"')
    grammar = TEXT.replace('"the"', f'"a{quoted}"').replace('"*"', f'"b{quoted}"')
    grammar = grammar.replace('STOP "."', f'STOP "c{quoted}"').replace("a verb", quoted)
    grammar = grammar.replace("    example", f"    # {text}\x0c{text}\u2028{text}\n    example")
    analysis = analyse(Path(f"g{text.strip(chr(0))}\nx.cdpg"), grammar)
    return python_parser(analysis.program, analysis.lexicon, analysis.phrases)


def shape(source):
    return [type(node) for node in ast.walk(ast.parse(source))]


@pytest.mark.parametrize("text", AWKWARD)
def test_no_text_of_a_grammar_becomes_code(text):
    source = parser_with(text)
    assert shape(source) == shape(parser_with("plain"))
    tree = load_parser(source).parse([f"a{text}", "dog", "barks", "."])
    assert all(piece in tree for piece in (f"a{text})", f"b{text}-1)", f"(c{text} .)"))


def test_characters_that_only_some_pythons_know_are_always_escaped():
    assert parser_with("🩷😀").count("\\U0001fa77\\U0001f600") > 5
    assert "😀" not in parser_with("😀")
