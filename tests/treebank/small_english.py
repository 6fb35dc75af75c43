"""Random sentences of a small English, each as a Penn tree and as CoNLL-U."""

import random

from click.testing import CliRunner

from cdpc.cli import main

NOUNS = ["dog", "cat", "bird", "fox-cub", "cook"]
VERBS = ["like", "chase", "love"]


def noun_phrase(rng, relation):
    """Brackets, and rows of form, lemma, UPOS, tag, the distance to the head, and relation."""
    noun = rng.choice(NOUNS)
    rows = [["the", "the", "DET", "DT", 1, "det"], [f"{noun}s", noun, "NOUN", "NNS", 0, relation]]
    if rng.random() < 0.4:
        rows[0][4] = 2
        rows.insert(1, ["old", "old", "ADJ", "JJ", 1, "amod"])
    return f"(NP {' '.join(f'({row[3]} {row[0]})' for row in rows)})", rows


def sentence(rng):
    (subject, left), (thing, right) = noun_phrase(rng, "nsubj"), noun_phrase(rng, "obj")
    verb = rng.choice(VERBS)
    middle = [[f"{verb}d", verb, "VERB", "VBD", None, "root"]]
    predicate = f"(VP (VBD {verb}d) {thing})"
    if rng.random() < 0.4:
        middle = [["did", "do", "AUX", "VBD", 2, "aux"], ["n't", "not", "PART", "RB", 1, "advmod"]]
        middle.append([verb, verb, "VERB", "VB", None, "root"])
        predicate = f"(VP (VBD did) (RB n't) (VP (VB {verb}) {thing}))"
    left[-1][4], right[-1][4] = len(middle), -len(right)
    rows = [*left, *middle, *right, [".", ".", "PUNCT", ".", -len(right) - 1, "punct"]]
    lines = [
        f"{n}\t{form}\t{lemma}\t{upos}\t{tag}\t_\t{0 if far is None else n + far}\t{name}\t_\t_\n"
        for n, (form, lemma, upos, tag, far, name) in enumerate(rows, 1)
    ]
    text = " ".join(row[0] for row in rows)
    return f"(S {subject} {predicate} (. .))\n", "".join(lines) + "\n", text + "\n"


def write(path, count, seed):
    """Trees, CoNLL-U or a tokenised sentence a line, by the file's ending."""
    rng, part = random.Random(seed), [".mrg", ".conllu", ".tokens"].index(path.suffix)
    path.write_text("".join(sentence(rng)[part] for _ in range(count)))
    return path


def run(*arguments, **more):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **more)
