"""The bundled parsers beside spaCy on real text, from process start to JSON.

python tests/benchmarks/whole_path.py ../shared/data/ud/en_ewt-ud-train.conllu

Times are CPU time on one core, the best of several runs. Exits with 1 if a target is missed.
"""

import os

for library in ("OMP", "OPENBLAS", "MKL", "BLIS"):
    os.environ[f"{library}_NUM_THREADS"] = "1"  # read when the libraries are imported

import argparse  # noqa: E402
import resource  # noqa: E402
import subprocess  # noqa: E402
import sys  # noqa: E402
import tempfile  # noqa: E402
from pathlib import Path  # noqa: E402

from deterministic import cdpc_job, seconds, spacy_job  # noqa: E402

import cdpc  # noqa: E402
from cdpc.text.formats import read_sentences  # noqa: E402

CDPC = [sys.executable, "-m", "cdpc"]
SPACY_SAMPLE = 1500
"""spaCy's rate is taken on every nth sentence, about this many, since it is steady and slow."""
SPACY_TEXT = """
import json, sys, spacy
nlp = spacy.load("en_core_web_sm")
for doc in nlp.pipe(open(sys.argv[1], encoding="utf-8"), batch_size=256):
    print(json.dumps(doc.to_json()))
"""
SPACY_FIRST = "import spacy; print(spacy.load('en_core_web_sm')('The boy has left.'))"


def command_seconds(command, **variables):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=os.environ | variables)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def report(work, own, peer, ratio, target):
    print(f"{work:36} {own:>18} {peer:>18} {ratio:6.1f} times (target {target})", flush=True)
    return ratio >= target


def compare_parsing(work, parser, sentences, target, repeats):
    sample = sentences[:: max(1, len(sentences) // SPACY_SAMPLE)]
    jobs = cdpc_job(parser, sentences), spacy_job(sample)
    # In turns, so that a busy spell slows both alike.
    own, peer = map(min, zip(*(map(seconds, jobs) for _ in range(repeats)), strict=True))
    rates = sum(map(len, sentences)) / own, sum(map(len, sample)) / peer
    return report(work, *(f"{rate:,.0f} words/s" for rate in rates), rates[0] / rates[1], target)


def compare_commands(work, own, peer, target):
    return report(work, f"{own:.2f} s", f"{peer:.2f} s", peer / own, target)


def compare_text_to_json(conllu, folder):
    lines = conllu.read_text(encoding="utf-8").splitlines()
    text = folder / "text.txt"
    raw = [line.removeprefix("# text = ") for line in lines if line.startswith("# text = ")]
    text.write_text("\n".join(raw) + "\n", encoding="utf-8")
    command = [*CDPC, "parse", "-m", "treebank", "--format", "json", text]
    own = min(command_seconds(command) for _ in range(2))
    peer = command_seconds([sys.executable, "-c", SPACY_TEXT, text])
    return compare_commands("treebank, text file to JSON", own, peer, 8)


def compare_first_answers(repeats):
    peer = min(command_seconds([sys.executable, "-c", SPACY_FIRST]) for _ in range(repeats))
    command = [*CDPC, "parse", "-t", "The boy has left."]
    own = min(command_seconds(command) for _ in range(repeats))
    for words in (["--help"], ["check", "english"]):
        best = min(command_seconds([*CDPC, *words]) for _ in range(repeats))
        print(f"{'cdpc ' + ' '.join(words):36} {best:>16.2f} s")
    return compare_commands("process start to first answer", own, peer, 2)


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("conllu", type=Path)
    options.add_argument("--repeats", type=int, default=3)
    given = options.parse_args()
    sentences = [list(sentence.tokens) for sentence in read_sentences(given.conllu, "conllu")]
    rules = cdpc.load("english", "rules")
    accepted = [result.tokens for result in rules.pipe(sentences) if result.grammatical]
    rows = [
        ("english, rules, accepted sentences", rules, accepted, 50),
        ("english, net, all sentences", cdpc.load("english", fallback=False), sentences, 20),
        ("english, fallback, all sentences", cdpc.load("english"), sentences, 3),
        ("treebank, all sentences", cdpc.load("treebank"), sentences, 15),
    ]
    print(f"{'':36} {'cdpc':>18} {'spaCy':>18}")
    met = [compare_parsing(*row, given.repeats) for row in rows]
    with tempfile.TemporaryDirectory() as folder:
        met.append(compare_first_answers(given.repeats))
        met.append(compare_text_to_json(given.conllu, Path(folder)))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
