"""Finding a batch's word classes, against looking each word up in the lexicon."""

from random import Random

import pytest

import cdpc
from cdpc.machine import vocabulary
from cdpc.machine.tree_batch import Tokens
from cdpc.program.lexicon import opens_sentence
from cdpc.text.sentence import Sentence

PIECES = ["the", "The", "can", "Will", "walking", "s", "é", "\0", "(", '"', ",", "\ud800", "7" * 7]


def word_by_word(words, sentence):
    starts = [True, *map(opens_sentence, sentence.tokens)]
    pins = sentence.pins or [None] * len(sentence.tokens)
    return list(map(words.word_class, sentence.tokens, starts, pins))


def random_sentence(random):
    sizes = random.choices([1, 1, 2, 9, 30], k=random.randrange(6))
    tokens = ["".join(random.choices(PIECES, k=size)) for size in sizes]
    return Sentence(tokens, random.choice([None, random.choices([None, "NN"], k=len(tokens))]))


@pytest.mark.parametrize(("room", "slots"), [(2**19, 2**18), (1, 2**18), (2**19, 9)])
def test_a_batch_gets_the_classes_that_its_words_get_alone(room, slots, monkeypatch):
    monkeypatch.setattr(vocabulary, "_ROOM", room)
    monkeypatch.setattr(vocabulary, "_SLOTS", slots)
    words, random = vocabulary.Vocabulary(cdpc.load("english", "rules").grammar), Random(0)
    for size in range(20):
        batch = [random_sentence(random) for _ in range(size)]
        expected = [number for sentence in batch for number in word_by_word(words, sentence)]
        assert words.classify(batch, Tokens(batch)).tolist() == expected


def test_an_interrupted_batch_leaves_no_word_without_its_class(monkeypatch):
    def interrupt(token):
        raise KeyboardInterrupt

    words = vocabulary.Vocabulary(cdpc.load("core", "rules").grammar)
    known, batch = [Sentence(["John"])], [Sentence(["John", "has", "left"])]
    words.classify(known, Tokens(known))
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(vocabulary, "opens_sentence", interrupt)
        words.classify(batch, Tokens(batch))
    assert words.classify(batch, Tokens(batch)).tolist() == word_by_word(words, batch[0])
