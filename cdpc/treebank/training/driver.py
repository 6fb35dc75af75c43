"""Training from end to end: the teacher's stages if there is one, and then the student."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import torch

from cdpc.progress import Progress, silent
from cdpc.text.sentence import Sentence
from cdpc.treebank.engine import Engine
from cdpc.treebank.lemmas import Rules, learn_lemmas
from cdpc.treebank.model import Model
from cdpc.treebank.training.annotations import Annotation, from_tree, labels_of, tag_of
from cdpc.treebank.training.fitting import Schedule, digest, fit
from cdpc.treebank.training.rounding import rounded_arrays
from cdpc.treebank.training.scores import scores
from cdpc.treebank.training.settings import Settings, Teaching
from cdpc.treebank.training.sources import Corpus
from cdpc.treebank.training.student import Student
from cdpc.treebank.training.vocabulary import known_words
from cdpc.treebank.words import FORM_COLUMN

_WORDS_AT_FULL_DROPOUT = 400_000
"""With more words than these, the net is in less danger of learning them by heart."""


def train(
    corpus: Corpus,
    settings: Settings,
    teaching: Teaching,
    report: Callable[[str], None],
    progress: Progress = silent,
) -> Model:
    """Reports the scores after each epoch. The rate falls to zero, so the last model is kept."""
    examples, folder, word_vectors = corpus.examples, None, None
    if teaching.teacher is not None:
        from cdpc.treebank.training.teaching import teach

        examples, folder, word_vectors = teach(corpus, teaching, report, progress)
    student, lemmas = _new_student(corpus, examples, settings), _lemmas(corpus)
    if word_vectors and (forms := student.words.vocabulary.values[FORM_COLUMN]):
        student.start_forms_from(word_vectors(forms, settings.width))
    name = folder and digest(settings, examples, student.words.vocabulary.values)
    checkpoint = folder and folder / f"student-{name}.safetensors"
    schedule = Schedule("student", settings.epochs, settings.batch_words, settings.seed, checkpoint)
    title, scored = corpus.scored
    for epoch in fit(student, student.optimisers(), student.loss, examples, schedule, progress):
        model = Model(
            student.labels, student.words.vocabulary, rounded_arrays(student), lemmas=lemmas
        )
        report(f"epoch {epoch}: {title} {scores(scored, annotate(model, scored))}")
    return model


def _new_student(corpus: Corpus, examples: Sequence[Annotation], settings: Settings) -> Student:
    torch.manual_seed(hash((settings.seed,)))
    scarcity = min(1, _WORDS_AT_FULL_DROPOUT / sum(len(known.words) for known in examples))
    settings = settings._replace(dropout=settings.dropout * scarcity**0.5)
    return Student(labels_of(corpus.examples), known_words(examples, corpus.classes), settings)


def _lemmas(corpus: Corpus) -> Rules:
    words = [word for words in corpus.lemmatised for word in words if word.lemma.strip("_ ")]
    return learn_lemmas((tag, w.form, w.lemma) for w in words for tag in (tag_of(w), w.upos))


def annotate(model: Model, sentences: Sequence[Annotation]) -> list[Annotation]:
    found = []
    for batch, number in Engine(model).run([Sentence(known.words) for known in sentences]):
        tree = batch.tree(number)
        assert tree is not None
        known = from_tree(tree)
        if arcs := batch.dependencies(number):
            known = known._replace(heads=arcs.heads, relations=arcs.relations, upos=arcs.upos)
        found.append(known)
    return found
