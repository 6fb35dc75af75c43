"""Tune the deciders `skip` and `scored`, by coordinate search on damaged sentences.

    python tests/benchmarks/tune_baselines.py [GRAMMAR [SENTENCES...]]

Without sentences it tunes on generated ones, as the net is trained. The result is TUNING in
cdpc/machine/kernel/baselines.py.
"""

import sys
from itertools import chain

from cdpc.api.deterministic import DeterministicParser
from cdpc.evaluation.repair import bracket_f1, clean_sentences, damaged_twins
from cdpc.language.locations import find_grammar
from cdpc.program import layout as at
from cdpc.program.store import read_compiled

WEIGHTS = (0, 2, 5, 10, 20, 40, 80, 160)


def tune(parser, twins, choices):
    """`choices` gives the values to try for each setting."""
    tuning, best = parser.engine.tuning[at.FOR_BASELINES], bracket_f1(parser, twins)
    print(f"{parser.decider}: {best:.2f} at the start")
    start = None
    while best != start:
        start = best
        for setting, values in choices.items():
            for value in values:
                kept, tuning[setting] = tuning[setting], value
                score = bracket_f1(parser, twins) if value != kept else best
                if score > best + 0.05:
                    best = score
                else:
                    tuning[setting] = kept
    print(f"{parser.decider}: {best:.2f} with {tuple(tuning.tolist())}", flush=True)


def main(name="english", *paths):
    grammar = read_compiled(find_grammar(name))
    twins = list(chain(*damaged_twins(grammar, clean_sentences(grammar, paths), 150).values()))
    scored, skip = (DeterministicParser(grammar, decider) for decider in ("scored", "skip"))
    tune(scored, twins, dict.fromkeys(range(2 * at.TEST_SORTS), WEIGHTS))
    tune(skip, twins, dict.fromkeys([at.SPARES_LAST_WORD, at.SKIPS_BLAMED_CELL], (0, 1)))


if __name__ == "__main__":
    main(*sys.argv[1:])
