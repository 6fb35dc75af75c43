"""The deterministic parser's speed beside spaCy on one core, and how it scales.

python tests/benchmarks/deterministic.py [-g GRAMMAR] [-n SENTENCES]

Times are CPU time, the best of several runs. Exits with 1 if a speed target is missed.
"""

import os

for library in ("OMP", "OPENBLAS", "MKL", "BLIS"):
    os.environ[f"{library}_NUM_THREADS"] = "1"  # read when the libraries are imported

import argparse  # noqa: E402
import sys  # noqa: E402
import time  # noqa: E402

import cdpc  # noqa: E402
from cdpc.proof.generation import generate  # noqa: E402

TARGETS = {"rules": 30, "net": 10}
LONG_SENTENCES = {
    "nested": lambda n: ["John", "saw", *["the", "end", "of"] * (n // 3), "it", "."],
    "ill-formed": lambda n: ["should", "the", "of", "John"] * (n // 4),
}


def seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def cdpc_job(parser, sentences):
    """Tokens in, bracket strings out."""
    return lambda: [str(result.tree) for result in parser.pipe(sentences)]


def spacy_job(sentences):
    """Tokens in, tagged and parsed documents out."""
    import spacy
    from spacy.tokens import Doc

    nlp = spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer", "attribute_ruler", "senter"])
    return lambda: list(nlp.pipe((Doc(nlp.vocab, words=s) for s in sentences), batch_size=256))


def report_speed(grammar, count, repeats):
    parsers = {decider: cdpc.load(grammar, decider, fallback=False) for decider in TARGETS}
    sentences = [list(tokens) for tokens in generate(parsers["rules"].grammar, count)]
    words = sum(map(len, sentences))
    print(f"{len(sentences):,} distinct sentences that {grammar} accepts, {words:,} words")
    jobs = {name: cdpc_job(parser, sentences) for name, parser in parsers.items()}
    jobs["spaCy"] = spacy_job(sentences)
    # In turns, so that a busy spell slows all alike.
    rounds = [{name: seconds(job) for name, job in jobs.items()} for _ in range(repeats)]
    best = {name: min(times[name] for times in rounds) for name in jobs}
    print(f"spaCy {words / best['spaCy']:>11,.0f} words/s")
    ratios = {name: best["spaCy"] / best[name] for name in TARGETS}
    for name, ratio in ratios.items():
        print(f"{name:5} {words / best[name]:>11,.0f} words/s, {ratio:.0f} times spaCy", end="")
        print(f" (target {TARGETS[name]})")
    return all(ratios[name] >= target for name, target in TARGETS.items())


def report_long_sentences(grammar, repeats):
    parser = cdpc.load(grammar, fallback=False)
    for shape, make in LONG_SENTENCES.items():
        for length in (1_000, 10_000, 100_000):
            job = cdpc_job(parser, [make(length)])
            best = min(seconds(job) for _ in range(repeats))
            print(f"one {shape} sentence of {length:,} words: {1000 * best:.1f} ms")


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("-g", "--grammar", default="core")
    options.add_argument("-n", "--sentences", type=int, default=10_000)
    options.add_argument("--repeats", type=int, default=3)
    chosen = options.parse_args()
    met = report_speed(chosen.grammar, chosen.sentences, chosen.repeats)
    report_long_sentences(chosen.grammar, chosen.repeats)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
