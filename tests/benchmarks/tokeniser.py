"""Token and sentence accuracy on a CoNLL-U file's raw text, and speed beside NLTK's tokeniser.

python tests/benchmarks/tokeniser.py ../shared/data/ud/en_ewt-ud-dev.conllu
"""

import re
import sys
import time
from itertools import accumulate, pairwise
from pathlib import Path

from nltk.tokenize import NLTKWordTokenizer

from cdpc.text import split_sentences, tokenize
from cdpc.text.conllu import read_conllu


def spans(pieces):
    """Where each piece lies, counting no white space."""
    return set(pairwise(accumulate((len("".join(p.split())) for p in pieces), initial=0)))


def f1(gold, test):
    return 200 * len(gold & test) / (len(gold) + len(test))


def running_text(source):
    """Sentences joined by spaces, and paragraphs by blank lines."""
    pieces = re.findall(r"^# (?:newpar|newdoc|text = (.*))", source, re.MULTILINE)
    return " ".join(piece or "\n\n" for piece in pieces)


def report_tokens(lines, gold):
    def score(split):
        found = expected = right = 0
        for line, words in zip(lines, gold, strict=True):
            test, truth = spans(split(line)), spans(words)
            found, expected = found + len(test), expected + len(truth)
            right += len(test & truth)
        return 200 * right / (found + expected)

    def as_in_ewt(line):
        parts = r"(?<=[^\W\d]{2})([-/])(?=[^\W\d]{2})"
        tokens = tokenize(line).tokens
        return [p for t in tokens for p in ([t] if re.search("[.@]", t) else re.split(parts, t))]

    nltk = NLTKWordTokenizer()

    def peer(line):
        return [re.sub("``|''", '"', token) for token in nltk.tokenize(line)]

    print(f"token F1 {score(lambda line: tokenize(line).tokens):.1f}; NLTK {score(peer):.1f}")
    print(f"token F1 with words cut at - and /, as EWT does: {score(as_in_ewt):.1f}")


def seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def main(path):
    source = Path(path).read_text(encoding="utf-8")
    lines = re.findall(r"^# text = (.*)", source, re.MULTILINE)
    gold = [[word.form for word in words] for words in read_conllu(path)]
    text, nltk = running_text(source), NLTKWordTokenizer()
    ours = seconds(lambda: split_sentences(text))
    peer = seconds(lambda: [nltk.tokenize(line) for line in lines])
    report_tokens(lines, gold)
    found = ["".join(sentence.tokens) for sentence in split_sentences(text)]
    print(f"sentence F1 {f1(spans(lines), spans(found)):.1f}")
    print(f"{sum(map(len, gold)) / ours:,.0f} words/s, {peer / ours:.1f} times NLTK")


if __name__ == "__main__":
    main(sys.argv[1])
