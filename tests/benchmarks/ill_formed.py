"""Every figure of docs/reference/repair-scores.md.

    python tests/benchmarks/ill_formed.py [PART...]

With no PART it runs them all. `variants` and `hidden_layer` train english, and take the longest.
"""

import csv
import sys
import time
from collections import Counter, defaultdict
from difflib import SequenceMatcher
from functools import cache
from itertools import chain
from pathlib import Path
from statistics import fmean

import attrs

import cdpc
from cdpc.api.deterministic import DeterministicParser
from cdpc.evaluation import repair
from cdpc.evaluation.brackets import evaluate_parser, read_gold
from cdpc.evaluation.report import table
from cdpc.evaluation.tables import read_rows
from cdpc.net.repair.damage import KINDS, Word
from cdpc.net.repair.options import RepairOptions
from cdpc.net.repair.sources import treebank_samples
from cdpc.net.training import train_net
from cdpc.proof.samples import sample_of
from cdpc.text.splitter import tokenize
from cdpc.trees.scoring import percent

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
SUITES, TREEBANKS = DATA / "suites", DATA / "treebanks"
DECIDERS = ("net", "skip", "scored")
PER_KIND, VARIANT_EFFORT = 500, 0.2

load = cache(cdpc.load)


@cache
def csli_twins(faults=1):
    grammar = load("english").grammar
    sentences = repair.clean_sentences(grammar, [SUITES / "csli.tsv"])
    return repair.damaged_twins(grammar, sentences, PER_KIND, faults)


def csli_report(faults=1):
    parser = load("english", fallback=False)
    return repair.evaluate_repair(parser.grammar, parser.engine.net, csli_twins(faults))


def mctb_f1(parser):
    report = evaluate_parser(parser, read_gold([TREEBANKS / "mctb"]), max_length=20)
    return report.total["f1_all"]


def kinds():
    print(csli_report())


def faults():
    print(table("faults", [(str(count), csli_report(count).total) for count in (1, 2, 3, 4)]))


def held_out():
    """On core, each kind of damage with a net that never saw it."""
    grammar, rows = load("core").grammar, []
    twins = repair.damaged_twins(grammar, repair.clean_sentences(grammar, ()), PER_KIND)
    for kind in filter(twins.get, KINDS):
        started = time.process_time()
        net = train_net(grammar, repair=RepairOptions(kinds=[k for k in KINDS if k != kind]))
        seconds = time.process_time() - started
        parsers = {"seen": load("core"), "unseen": DeterministicParser(grammar, "net", net)}
        parsers |= {decider: load("core", decider) for decider in DECIDERS[1:]}
        scores = {name: repair.bracket_f1(parser, twins[kind]) for name, parser in parsers.items()}
        rows.append((kind, {**scores, "CPU seconds": seconds}))
    print(table("damage", rows))


def suite():
    parser, tally = load("english", fallback=False), Counter()
    for _, row in read_rows(SUITES / "ill-formed.tsv", ("sentence", "intended", "position")):
        found, meant = (parser.parse(row[key].split()) for key in ("sentence", "intended"))
        first = found.problems[0] if found.problems else None
        tally["rejected"] += first is not None
        tally["located"] += first is not None and abs(first.token - int(row["position"])) <= 1
        counts = repair.bracket_counts(aligned(found, meant), found)
        tally["same brackets"] += (same := 2 * counts["matched"] == counts["brackets"])
        print(
            f"{row['sentence']}\n  {first and first.message}\n  {'=' if same else '!'} {found.tree}"
        )
    print(dict(tally))


def real_text():
    print(
        {
            decider: round(mctb_f1(load("english", decider, fallback=False)), 1)
            for decider in DECIDERS
        }
    )


def learners():
    parser = load("english", fallback=False)
    learner, corrected = (
        [parser.parse(line.split()) for line in (SUITES / name).read_text("utf-8").splitlines()]
        for name in ("jfleg.learner.txt", "jfleg.corrected.txt")
    )
    pairs = [(a, b) for a, b in zip(learner, corrected, strict=True) if a.tokens != b.tokens]
    twins = [aligned(a, b) for a, b in pairs if b.grammatical and not a.grammatical]
    located = sum(repair.is_located(twin, parser.parse(twin.sentence)) for twin in twins)
    figures = {
        "pairs that differ": len(pairs),
        "learner accepted": percent(sum(a.grammatical for a, _ in pairs), len(pairs)),
        "correction accepted": percent(sum(b.grammatical for _, b in pairs), len(pairs)),
        "learner weaker": percent(sum(a.strength < b.strength for a, b in pairs), len(pairs)),
        "learner stronger": percent(sum(a.strength > b.strength for a, b in pairs), len(pairs)),
        "only the correction accepted": len(twins),
        "  located": percent(located, len(twins)),
        **{
            f"  F1 {d}": repair.bracket_f1(load("english", d, fallback=False), twins)
            for d in DECIDERS
        },
    }
    print(table("JFLEG", [(name, {"value": value}) for name, value in figures.items()]))


def aligned(learner, corrected):
    words = [Word(token, None) for token in learner.tokens]
    edits = SequenceMatcher(None, learner.tokens, corrected.tokens, autojunk=False).get_opcodes()
    sites = set()
    for kind, start, end, origin, _ in edits:
        if kind == "equal":
            words[start:end] = [Word(w.text, origin + n) for n, w in enumerate(words[start:end])]
        else:
            sites.update(range(start, end) or [min(start, len(words) - 1)])
    words = [word._replace(is_site=n in sites) for n, word in enumerate(words)]
    return repair.Twin(sample_of(corrected.tokens, corrected.tree), words)


def garden_paths():
    tallies = defaultdict(Counter)
    with (SUITES / "garden-paths.csv").open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            path = stumbles(row["ambiguous"], int(row["disambPositionAmb"]))
            control = stumbles(row["unambiguous"], int(row["disambPositionUnamb"]))
            for tally in (tallies[row["condition"].split("_")[0]], tallies["~all"]):
                tally.update(items=1, path_rejected=bool(path), control_rejected=bool(control))
                tally.update(path_there=is_there(path), control_there=is_there(control))
                tally.update(as_people=is_there(path) and not is_there(control))
    print(table("construction", sorted(tallies.items())))


def stumbles(text, position):
    """How far each problem lies from the word, counted from 1, that resolves the ambiguity."""
    before = tokenize(" ".join(text.split()[: position - 1])).tokens
    return [
        problem.token - len(before)
        for problem in load("english", fallback=False).parse(text).problems
    ]


def is_there(distances):
    return bool(distances) and abs(distances[0]) <= 1


def strengths():
    """Each sentence with its ambiguous word free, and pinned to the tag that it gets."""
    parser, pairs = load("english", fallback=False), []
    for _, row in read_rows(SUITES / "ambiguous.tsv", ("sentence", "position")):
        tokens, position = row["sentence"].split(), int(row["position"])
        free = parser.parse(tokens)
        tokens[position] = tokens[position], free.tags[position]
        if free.grammatical:
            pairs.append((free.strength, parser.parse(tokens).strength))
    twins = list(chain(*csli_twins().values()))
    print(f"ambiguous word free: {fmean(free for free, _ in pairs):.2f}")
    print(f"pinned: {fmean(pinned for _, pinned in pairs):.2f}")
    lower, higher = sum(a < b for a, b in pairs), sum(a > b for a, b in pairs)
    print(f"of {len(pairs)}, free is weaker in {lower} and stronger in {higher}")
    print(f"clean: {fmean(r.strength for r in parser.pipe(t.clean.tokens for t in twins)):.2f}")
    print(f"damaged: {fmean(r.strength for r in parser.pipe(t.sentence for t in twins)):.2f}")


def variants():
    grammar, twins = load("english").grammar, list(chain(*csli_twins().values()))
    trees = tuple(treebank_samples([TREEBANKS / "gum" / "train", TREEBANKS / "masc"], print))
    for name, options in {
        "as usual": RepairOptions(),
        "no hidden layer": RepairOptions(is_linear=True),
        "--sentences": RepairOptions(sentences=[tree.tokens for tree in trees]),
        "--trees": RepairOptions(sentences=trees),
    }.items():
        net = train_net(grammar, repair=attrs.evolve(options, effort=VARIANT_EFFORT))
        parser = DeterministicParser(grammar, "net", net)
        scores = {"CSLI": repair.bracket_f1(parser, twins), "MCTB": mctb_f1(parser)}
        print(name, {key: round(value, 1) for key, value in scores.items()}, flush=True)


def hidden_layer():
    """The bundled english net against a linear one that has had the same training."""
    parser, twins = load("english", fallback=False), list(chain(*csli_twins().values()))
    net = train_net(parser.grammar, repair=RepairOptions(is_linear=True))
    linear = DeterministicParser(parser.grammar, "net", net)
    for name, found in (("no hidden layer", linear), ("bundled", parser)):
        print(f"{name}: CSLI {repair.bracket_f1(found, twins):.1f}, MCTB {mctb_f1(found):.1f}")


PARTS = [kinds, faults, suite, real_text, learners, garden_paths, strengths, held_out]
PARTS += [variants, hidden_layer]

if __name__ == "__main__":
    parts = {part.__name__: part for part in PARTS}
    for name in sys.argv[1:] or parts:
        print(f"\n== {name}", flush=True)
        parts[name]()
