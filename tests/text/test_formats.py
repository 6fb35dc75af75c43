import gzip
import itertools

import pytest

from cdpc import streams
from cdpc.errors import InputError
from cdpc.text.formats import Stream, read_sentences

ROW = "{}\t{}\t_\t_\t_\t_\t0\troot\t_\t_\n"
SAMPLES = {
    "text": "Go\nnow. Café.\n",
    "lines": "Go now.\nCafé.\n",
    "tokens": "Go  now .\nCafé .\n",
    "tagged": "Go/VB now .\nCafé ./.\n",
    "conllu": "# text\n"
    + "".join(map(ROW.format, ["1-2", 1, 2, "2.1", 3], ["Gonow", "Go", "now", "it", "."]))
    + "\n"
    + "".join(map(ROW.format, [1, 2], ["Café", "."]))
    + "\n",
    "trees": "( (S (NP (-NONE- *)) (VB Go)\n  (RB now) (. .)))\n(NP (NN Café) (. .))\n",
}
SAVED = {
    "plain.txt": str.encode,
    "windows.txt": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "unfinished.txt": lambda text: text.rstrip().encode(),
    "packed.GZ": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("block_bytes", [1, 4096])
@pytest.mark.parametrize("name", SAVED)
@pytest.mark.parametrize("input_format", SAMPLES)
def test_every_format_however_saved(tmp_path, monkeypatch, input_format, name, block_bytes):
    monkeypatch.setattr(streams, "BLOCK_BYTES", block_bytes)
    (tmp_path / name).write_bytes(SAVED[name](SAMPLES[input_format]))
    sentences = read_sentences(tmp_path / name, input_format)
    assert [s.tokens for s in sentences] == [["Go", "now", "."], ["Café", "."]]


@pytest.mark.parametrize("input_format", SAMPLES)
def test_a_batch_is_given_without_asking_for_more_input(input_format):
    def live():
        yield SAMPLES[input_format]
        raise AssertionError("the reader waited")

    assert len(next(Stream(live(), input_format).batches())) == 2


def test_endless_text_without_line_ends_gives_sentences():
    batches = Stream(itertools.repeat("It rains. ")).batches()
    assert [len(batch) for batch in itertools.islice(batches, 3)] == [1, 1, 1]


@pytest.mark.parametrize("input_format", ["lines", "tokens", "tagged"])
def test_only_line_ends_count_lines_and_blank_lines_stay(input_format):
    (batch,) = Stream(["a\x0cb\u2028c\n\n \nd\n"], input_format).batches()
    assert [s.tokens for s in batch] == [["a", "b", "c"], [], [], ["d"]]


def tagged(line, **options):
    warnings = []
    ((sentence,),) = Stream([line], "tagged", "f").batches(warn=warnings.append, **options)
    return sentence.tokens, sentence.pins, warnings


def test_slashes_in_words_are_not_pins():
    line = "and/or 1/2 TCP/IP http://a.org/ABC / /NN w/"
    assert tagged(line) == (line.split(), None, [])
    assert tagged(r"and/or/CC //SYM DVD\/CD") == (
        ["and/or", "/", "DVD/CD"],
        ["CC", "SYM", None],
        [],
    )


@pytest.mark.parametrize("token", ["can/vbp", "can/VBX", "can/MD"])
def test_a_mistyped_pin_is_a_word_with_a_warning(token):
    tokens, pins, (warning,) = tagged(f"{token} x/Noun", tags={"VBP", "Noun"})
    assert (tokens, pins) == ([token, "x"], [None, "Noun"])
    assert warning.startswith("f:1: ") and token in warning


@pytest.mark.parametrize(
    ("name", "content", "input_format", "message"),
    [
        ("a", b"ok\ncaf\xe9\n", "text", ":2: this is not UTF-8"),
        ("a.gz", gzip.compress(b"ok " * 99, mtime=0)[:-9], "text", "ended before"),
        ("a.gz", b"plain", "text", "Not a gzipped file"),
        ("a", b"# c\n1 word\n", "conllu", ":2: CoNLL-U has 10"),
        ("a", ROW.format(1, "a").encode() * 2, "conllu", ":2: expected word 2"),
        ("a", b"a\n" + b"b" * 200, "tokens", ":2: the line is over 100"),
    ],
)
def test_faults_are_named(tmp_path, monkeypatch, name, content, input_format, message):
    monkeypatch.setattr(streams, "MAX_LINE_LENGTH", 100)
    monkeypatch.setattr(streams, "BLOCK_BYTES", 16)
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        list(read_sentences(tmp_path / name, input_format))
