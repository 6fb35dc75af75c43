import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cdpc.text import split_sentences, splitter, tokenize
from cdpc.text.formats import Stream
from cdpc.text.spelling import INVISIBLE, plain_marks
from cdpc.text.tokens import split_chunk

PIECES = [*".?!\"“”()'’,:-/@ \n\t", "\n\n", " ", " ", "Mr.", "p.m.", "No", "5", "J", "The", "n't"]
PIECES += [
    "dog",
    "cannot",
    "http://",
    "...",
    ":)",
    "etc.",
    "\xa0",
    "é",
    "[",
    "2",
    "]",
    *"\u200b\xad\ufeff´`ʼ",
]
texts = st.lists(st.sampled_from(PIECES) | st.characters()).map("".join)


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("I can't, won't and cannot.", "I ca n't , wo n't and can not ."),
        ("“She’s John’s,” he said.", "“ She ’s John ’s , ” he said ."),
        ("The boys' shouldn't've 'gone'.", "The boys ' should n't 've ' gone ' ."),
        ("O'Neil's flag-waving (ha) :)", "O'Neil 's flag-waving ( ha ) :)"),
        ("See http://a.org/x_(y)?q=1&r=2.", "See http://a.org/x_(y)?q=1&r=2 ."),
        ("(www.a.org), jo.b+c@d.co.uk.", "( www.a.org ) , jo.b+c@d.co.uk ."),
        ("Mr. J. R. Lee, Ph.D., left at 3 p.m.", "Mr. J. R. Lee , Ph.D. , left at 3 p.m."),
        ("Pay $1,000.50, or 5%, by 10:30pm!", "Pay $ 1,000.50 , or 5 % , by 10:30 pm !"),
        ("U.S.-based AT&T and/or C++ -5 .5 1/2", "U.S.-based AT&T and/or C++ -5 .5 1/2"),
        ("Well--no... yes—maybe?!", "Well -- no ... yes — maybe ?!"),
        ("No. 5 said no.", "No. 5 said no ."),
        ("So am I. Take plan B.", "So am I . Take plan B ."),
        ("He 's n't `` here '' -LRB- .", "He 's n't `` here '' -LRB- ."),
        ("cafe\u0301 हिन्दी ok👍🏽", "cafe\u0301 हिन्दी ok 👍🏽"),
        ("वह गया। نعم، هنا؟", "वह गया । نعم ، هنا ؟"),
        ("\ufeffHello \ufeffyou \u200b all\u200e.", "Hello you all ."),
        ("More'n ten, better'n rock'n'roll", "More 'n ten , better 'n rock'n'roll"),
        (
            "'Tis so, 'twasn't. D'ye know? Whaddya say",
            "'T is so , 't was n't . D' ye know ? Wha dd ya say",
        ),
        ("I don´t, he`s, weʼll, it‘s ‘a’ `b'", "I do n´t , he `s , we ʼll , it ‘s ‘ a ’ ` b '"),
        ("can\xadnot chil\xaddren J\u200b. Lee", "can not chil\xaddren J\u200b. Lee"),
        ("👨\u200d👩 a\u200d", "👨\u200d👩 a"),
        (" ", ""),
    ],
)
def test_tokens(text, tokens):
    assert tokenize(text).tokens == tokens.split()


@pytest.mark.parametrize(
    "marked",
    [
        "It rained.| We left!| Why?| nobody knows",
        "Dr. Lee came at 3 p.m.| He left at 4 p.m. on Monday.",
        "The U.S. Army met J. Smith in the U.S.| It rained.",
        '"Why?" he asked.| "Go."| She went.',
        '" Go . "| " Stay . "',
        "A heading|\n\nA line\nthat wraps, with Mr.\nLee.|\nNext.",
        "Great. :)| See Fig. 2 now.| Wait... what?",
        'It opened.[2]| 40 cross it.[3][a]| "Go."[4, 5]| So?[note 1]| Yes.²| No.(3)| End',
        "It is old.[citation needed]| Lee et al.[2] say so.[1-3]|\nSee a[2] and Fax.(03) 12",
        "1. Mix it.|\n2. Call the rep.| He knows.",
        "वह गया।| هل أنت هنا؟| 我 喜欢 猫 。| 你 呢",
    ],
)
def test_sentences(marked):
    found = ["".join(s.tokens) for s in split_sentences(marked.replace("|", ""))]
    assert found == "".join(marked.split()).split("|")


@given(texts)
def test_tokens_are_the_text_at_their_offsets_and_nothing_is_lost(text):
    for sentences in (split_sentences(text), [tokenize(text)]):
        tokens = [token for sentence in sentences for token in sentence.tokens]
        seen = INVISIBLE.sub("", text)
        assert "".join(INVISIBLE.sub("", token) for token in tokens) == "".join(seen.split())
        assert all(tokens)
        assert tokens == [text[a:b] for sentence in sentences for a, b in sentence.offsets]


@given(texts, st.integers(1, 9))
def test_sentences_do_not_depend_on_how_the_text_arrives(text, size):
    blocks = [text[start : start + size] for start in range(0, len(text), size)]
    assert [s for batch in Stream(blocks).batches() for s in batch] == split_sentences(text)


@pytest.mark.parametrize(
    "unit",
    [
        "a.",
        "a@",
        "a-",
        ".",
        "(",
        ":)",
        "www.(",
        "'s",
        "_",
        "a_",
        "1,",
        '. " ',
        "a+",
        "^_",
        ".[",
        ".[1]",
        ".²",
        "\u200b",
        "a\xad",
    ],
)
def test_nasty_input_is_tokenised_whole(unit):
    text = unit * 20_000 + "x"  # a quadratic pattern would take minutes
    assert plain_marks("".join(tokenize(text).tokens)) == plain_marks(text).replace(" ", "")


def test_text_that_never_ends_a_sentence_is_cut(monkeypatch):
    monkeypatch.setattr(splitter, "MAX_SENTENCE_TOKENS", 4)
    assert [len(s.tokens) for s in split_sentences("la " * 10)] == [4, 4, 2]
    assert len(tokenize("la " * 10).tokens) == 10


def test_no_character_of_web_text_is_lost(data):
    source = (data / "ud/en_ewt-ud-dev.conllu").read_text(encoding="utf-8")
    text = "\n".join(re.findall("^# text = (.*)", source, re.MULTILINE))
    assert "".join("".join(s.tokens) for s in split_sentences(text)) == "".join(text.split())


@given(
    st.sampled_from(["www", "Mr", "etc", "a", "Gonna"])
    | st.text(st.characters(categories="L"), min_size=1),
    st.sampled_from(",.?!"),
)
def test_a_word_and_its_mark_are_cut_as_the_full_pattern_cuts_them(word, mark):
    assert split_chunk(word + mark) == split_chunk(f"({word}{mark}")[1:]
