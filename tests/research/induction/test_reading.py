import gzip
import textwrap

import pytest

from cdpc.research.induction.reading import read_words
from tests.research.induction.known_grammars import sample

TREES = sample("head-first", 200, 0)
BARE = [tree.words() for tree in TREES]
STOPPED = [[*words, "."] for words in BARE]
PARAGRAPHS = [
    " ".join(" ".join(words) + "." for words in BARE[start : start + 10])
    for start in range(0, len(BARE), 10)
]


def conllu(words):
    return "".join(f"{n}\t{word}" + "\t_" * 8 + "\n" for n, word in enumerate(words, 1))


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("lines.txt", "\n".join(map(" ".join, BARE)), BARE),
        ("saved.txt", "\ufeff" + "\r\n\r\n".join(map(" ".join, BARE)), BARE),
        ("even.txt", "the dog ran\n" * 9, [["the", "dog", "ran"]] * 9),
        ("paragraphs.txt", "\n".join(PARAGRAPHS), STOPPED),
        ("wrapped.txt", "\n\n".join(map(textwrap.fill, PARAGRAPHS)), STOPPED),
        ("unended.txt", textwrap.fill(PARAGRAPHS[0][:-1]), [*STOPPED[:9], BARE[9]]),
        ("bank.MRG", "\n".join(map(str, TREES)), BARE),
        ("talk.mrg", "(CODE <TURN>)\n(S (CODE <A>) (UH hi))", [["hi"]]),
        ("bank.conllu.gz", "\n".join(map(conllu, BARE)), BARE),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_a_corpus_gives_the_same_words_however_it_is_laid_out(tmp_path, name, text, expected):
    content = text.encode()
    (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
    assert list(read_words(tmp_path / name, "auto")) == expected


def test_a_named_format_is_obeyed(tmp_path):
    (tmp_path / "a.mrg").write_text("it ran. so\nwhat")
    assert list(read_words(tmp_path / "a.mrg", "text")) == [["it", "ran", "."], ["so", "what"]]
