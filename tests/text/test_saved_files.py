"""Files as other systems save them give the same analysis."""

import gzip
from itertools import product
from pathlib import Path
from unicodedata import normalize

import pytest
from click.testing import CliRunner

import cdpc
from cdpc.api.deterministic import DeterministicParser
from cdpc.cli import main
from cdpc.compiler.driver import compile_text
from cdpc.earley.reading import read_grammar
from cdpc.evaluation.suites import read_suite
from cdpc.files import read_text
from cdpc.language.formatter import format_text
from cdpc.text.formats import read_sentences


@pytest.mark.parametrize(("listed", "typed"), list(product(["NFC", "NFD"], repeat=2)))
def test_an_accent_may_be_joined_to_its_letter_or_not(listed, typed, tmp_path):
    word, text = normalize(listed, "sauté"), normalize(typed, "They sauté.")
    grammar = compile_text(f'import "core"\nword "{word}" = MD\n')
    result = DeterministicParser(grammar, "skip").parse(text)
    assert (result.tags[1], result.tokens[1]) == ("MD", text[5:-1])
    (tmp_path / "g.cfg").write_text(f"S -> 'They' '{word}' '.'", encoding="utf-8")
    assert cdpc.load(tmp_path / "g.cfg").parse(text).grammatical


def test_whole_numbers_written_with_a_point(tmp_path):
    (tmp_path / "suite.tsv").write_text("sentence\twf\nJohn left.\t1.0\nLeft John.\t0,0\n")
    assert [item.is_grammatical for item in read_suite(tmp_path / "suite.tsv")] == [True, False]


@pytest.mark.parametrize("grammar", ["english", "treebank"])
def test_odd_marks_give_the_tags_and_verdict_of_plain_text(grammar):
    plain = "She doesn't think that the children's office re-opened."
    odd = [plain.replace("'", mark) for mark in "´`ʼ′＇‘"]
    odd += [plain.replace("-", "\u2011"), plain.replace("ffi", "ﬃ")]
    for mark in "\xad\u200b\u200c\u200d\u200e\u2060\ufeff":
        odd += [plain[:place] + mark + plain[place:] for place in range(len(plain) + 1)]
    expected, *results = cdpc.load(grammar).pipe([plain, *odd])
    for text, result in zip(odd, results, strict=True):
        assert (result.tags, result.grammatical) == (expected.tags, expected.grammatical), text
        assert [text[start:end] for start, end in result.offsets] == result.tokens


SAMPLES = {
    "text": "John left.\n",
    "lines": "John left.\n",
    "tokens": "John left .\n",
    "tagged": "John/NNP left .\n",
    "conllu": "# a\n"
    + "".join(f"{n}\t{w}" + "\t_" * 8 + "\n" for n, w in enumerate(["John", "left", "."], 1))
    + "\n",
    "trees": "(S (NNP John) (VBD left) (. .))",
}


@pytest.mark.parametrize("input_format", SAMPLES)
def test_files_with_a_bom_may_be_joined(input_format, tmp_path):
    (tmp_path / "both").write_bytes(SAMPLES[input_format].encode("utf-8-sig") * 2)
    found = [sentence.tokens for sentence in read_sentences(tmp_path / "both", input_format)]
    assert found == [["John", "left", "."]] * 2
    assert read_text(tmp_path / "both") == SAMPLES[input_format] * 2


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le"])
@pytest.mark.parametrize("text", ["S -> 'a'\n", "S -> 'é'\n"])
@pytest.mark.parametrize("read", [read_text, read_grammar, lambda file: list(read_sentences(file))])
def test_a_nul_is_refused_with_its_cause(encoding, text, read, tmp_path):
    (tmp_path / "a.cfg").write_bytes(text.encode(encoding))
    with pytest.raises(cdpc.CdpcError, match=r"a\.cfg:1: .*NUL, as UTF-16"):
        read(tmp_path / "a.cfg")


@pytest.mark.parametrize(
    "command", ["parse --format penn", "parse --format penn --jobs 2", "roles", "coverage"]
)
def test_each_files_ending_chooses_its_format(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.MRG.gz").write_bytes(gzip.compress(SAMPLES["trees"].encode()))
    Path("b.conllu").write_text(SAMPLES["conllu"])
    Path("c.txt").write_text(SAMPLES["text"])

    def run(files):
        result = CliRunner().invoke(main, f"{command} -g core {files}")
        assert result.exit_code == 0, result.output
        return result.stdout

    assert run("a.MRG.gz b.conllu c.txt") == run("c.txt c.txt c.txt")
    assert run("--input text b.conllu") != run("c.txt")


def test_the_formatter_drops_a_bom_between_joined_grammars():
    assert format_text("\ufefftag A\n\ufefftag B\n") == "\ufefftag A\ntag B\n"
