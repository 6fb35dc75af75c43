"""Imported Home Assistant grammars beside hassil: every figure of docs/guides/hassil.md.

    python tests/benchmarks/commands.py [PART...] [--language en|de] [--sample N] [--keep FOLDER]

With no PART it runs them all. Times are CPU time. Exits with 1 if a target is missed.
"""

import argparse
import gzip
import json
import random
import sys
import tempfile
import time
from contextlib import chdir
from functools import cached_property, partial
from itertools import islice
from pathlib import Path

from hassil import Intents
from home_lists import home_of
from large_grammars import run

import cdpc
from cdpc.text import split_sentences

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
from tests.tools.from_hassil.peer import Peer, sampled_sentence

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
EQUAL = {"en": 100, "de": 99.5}
FILLERS = {
    "en": ["um", "uh", "er", "hmm", "like", "well", "okay", "just", "actually", "you know"],
    "de": ["hm", "öhm", "also", "halt", "ja", "na", "okay", "eigentlich", "einfach", "so"],
}
KINDS = {"light": "Lamp", "switch": "Plug", "fan": "Fan", "cover": "Blind", "lock": "Lock"}
PLACES = "Attic Porch Study Cellar Pantry Nursery Patio Lobby Gym Shed".split()  # noqa: SIM905
SIDES = "North South East West Upper Lower Left Right Front Back".split()  # noqa: SIM905
EXTRA_NAMES = [
    {"in": name, "out": name, "context": {"domain": domain}}
    for place in PLACES
    for side in SIDES
    for domain, kind in KINDS.items()
    for name in (f"{place} {side} {kind}", f"{side} {place} Spare {kind}")
]


class Trial:
    """One language's test sentences, with both matchers."""

    def __init__(self, language, sample, verbose):
        self.language, self.verbose = language, verbose
        self.yaml = DATA / "commands" / "home" / f"{language}.yaml"
        self.grammar = f"home-{language}.cdpg"
        lines = self.yaml.with_suffix(".jsonl").read_text(encoding="utf-8").splitlines()
        self.all_rows = [json.loads(line) for line in lines]
        self.random = random.Random(1)
        self.rows = self.some(self.all_rows, sample or len(lines))
        self.parsers = {}

    def some(self, items, count):
        return self.random.sample(items, min(count, len(items)))

    @cached_property
    def parser(self):
        if not Path(self.grammar).exists():
            build(self)
        return cdpc.load(self.grammar)

    @cached_property
    def peer(self):
        return Peer(Intents.from_files([self.yaml]))

    @cached_property
    def home(self):
        return home_of(self.all_rows)

    @cached_property
    def large_home(self):
        lists = self.home["lists"]
        return self.home | {"lists": lists | {"name": [*lists["name"], *EXTRA_NAMES][:1000]}}

    def ours(self, home):
        key = json.dumps([home["lists"], home["context"]])
        if key not in self.parsers:
            self.parsers[key] = self.parser.with_lists(home["lists"], home["context"])
        return self.parsers[key]

    def theirs(self, home):
        return self.peer.with_lists(home["lists"], home["context"])

    def prose(self, count):
        with gzip.open(DATA / "text" / "news.txt.gz", "rt", encoding="utf-8") as file:
            text = "".join(islice(file, 2000))
        sentences = self.some(split_sentences(text), count)
        return [text[sentence.offsets[0][0] : sentence.offsets[-1][1]] for sentence in sentences]

    def jumbles(self, count):
        """Words of the test sentences, drawn at random, that the grammar does not accept."""
        words = [word for row in self.all_rows for word in row["text"].split()]
        parser, found = self.ours(self.home), []
        while len(found) < count:
            text = " ".join(self.random.choices(words, k=self.random.randint(3, 9)))
            if parser.parse(text).meaning is None:
                found.append(text)
        return found

    def report(self, what, figure, unit, least=None, most=None):
        target = f"at least {least}" if most is None else f"at most {most}"
        is_met = figure >= least if most is None else figure <= most
        verdict = "" if is_met else "  MISSED"
        print(f"{self.language}: {what}: {figure:,.2f}{unit} ({target}){verdict}", flush=True)
        return is_met

    def share(self, what, cases, **target):
        """`cases` are pairs: whether one counts, and what to show of it."""
        for counts, shown in cases:
            if self.verbose and counts == ("most" in target):
                print("   ", *shown, sep="  ")
        figure = 100 * sum(counts for counts, _ in cases) / len(cases)
        return self.report(f"{what}, of {len(cases):,}", figure, "%", **target)


def gold(row):
    return {"intent": row["intent"], "slots": row["slots"]}


def compared(text, found, expected):
    return found == expected, (text, found, expected)


def build(trial):
    steps = [("import", str(trial.yaml), "-o"), ("compile",), ("train",)]
    costs = [run(*step, trial.grammar) for step in steps]
    seconds, megabytes = sum(cost[0] for cost in costs), max(cost[1] for cost in costs)
    first, started = trial.all_rows[0], time.process_time()
    trial.theirs(first).meaning(first["text"])
    print(f"hassil, from the templates to its first answer: {time.process_time() - started:.2f} s")
    in_time = trial.report("import, compile and train", seconds, " s", most=300)
    return [in_time, trial.report("their peak memory", megabytes, " MB", most=2000)]


def equality(trial):
    cases = [
        compared(row["text"], trial.ours(row).parse(row["text"]).meaning, gold(row))
        for row in trial.rows
    ]
    return [trial.share("test sentences as in hassil", cases, least=EQUAL[trial.language])]


def sampled(trial):
    ours, theirs = trial.ours(trial.home), trial.theirs(trial.home)
    texts = [sampled_sentence(theirs, trial.random) for _ in trial.rows]
    answers = [(text, theirs.meaning(text)) for text in texts]
    cases = [compared(text, ours.parse(text).meaning, right) for text, right in answers if right]
    return [trial.share("sampled sentences as in hassil", cases, least=EQUAL[trial.language])]


def rate(calls):
    """Calls a second. One call is made first, so that what is loaded late does not count."""
    calls[0][0](calls[0][1])
    start = time.process_time()
    for function, argument in calls:
        function(argument)
    return len(calls) / (time.process_time() - start)


def meaning(parser, text):
    return parser.parse(text).meaning


def race(trial, what, cases, least):
    """`cases` are pairs of a sentence and its lists. hassil gets at most 200 of them."""
    parsers = {id(home): trial.ours(home) for home in {id(h): h for _, h in cases}.values()}
    peers = {id(home): trial.theirs(home) for home in {id(h): h for _, h in cases[:200]}.values()}
    ours = rate([(partial(meaning, parsers[id(home)]), text) for text, home in cases])
    theirs = rate([(peers[id(home)].meaning, text) for text, home in cases[:200]])
    what = f"{what}: {ours:,.0f} sentences/s, and hassil {theirs:,.1f}"
    return trial.report(what, ours / theirs, " times", least=least)


def speed(trial):
    large, count = trial.large_home, len(trial.rows)
    # hassil has an index of plain names, and tries names with brackets one by one.
    names = [entry | {"in": entry["in"] + "[s]"} for entry in large["lists"]["name"]]
    plural = large | {"lists": large["lists"] | {"name": names}}
    tests, others = (
        [row["text"] for row in trial.rows],
        trial.prose(count // 2) + trial.jumbles(count // 2),
    )
    trial.random.shuffle(others)
    return [
        race(trial, "one at a time", [(row["text"], row) for row in trial.rows], 30),
        *(
            race(trial, f"{what}, {kind}", [(text, home) for text in texts], 300)
            for kind, home in (("1,000 plain names", large), ("1,000 names like lamp[s]", plural))
            for what, texts in (("test sentences", tests), ("no match", others))
        ),
    ]


def lists(trial):
    large, parser = trial.large_home, trial.parser
    first = trial.rows[0]["text"]
    ours = rate([(lambda home: parser.with_lists(**home).parse(first), large)] * 10)
    answer = trial.theirs(large).meaning
    theirs = rate([(answer, row["text"]) for row in trial.rows[:50]])
    what = f"with_lists, 1,000 names: {1000 / ours:.1f} ms"
    return [trial.report(what, theirs / ours, " hassil answers", most=5)]


def repairs(trial):
    def filled(words):
        return trial.random.randint(0, len(words)), trial.random.choice(FILLERS[trial.language])

    def doubled(words):
        place = trial.random.randrange(len(words))
        return place, words[place]

    def case(row, damage):
        words = row["text"].split()
        words.insert(*damage(words))
        result = trial.ours(row).parse(" ".join(words))
        return compared(" ".join(words), result.meaning or result.repaired_meaning, gold(row))

    kinds = {"a filler": filled, "a doubled word": doubled}
    return [
        trial.share(f"right with {kind}", [case(row, damage) for row in trial.rows], least=95)
        for kind, damage in kinds.items()
    ]


def restraint(trial):
    def cases(texts):
        answers = [(text, parser.parse(text).repaired_meaning) for text in texts]
        return [(answer is not None, (text, answer)) for text, answer in answers]

    parser, count = trial.ours(trial.home), len(trial.rows)
    return [
        trial.share("a repaired meaning for prose", cases(trial.prose(count)), most=2),
        trial.share("a repaired meaning for a jumble", cases(trial.jumbles(count)), most=10),
    ]


PARTS = {f.__name__: f for f in (build, equality, sampled, speed, lists, repairs, restraint)}


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    options.add_argument("--language", choices=EQUAL, action="append")
    options.add_argument("--sample", type=int, help="use only so many sentences")
    options.add_argument("--keep", type=Path, help="build here, and again only for `build`")
    options.add_argument("-v", "--verbose", action="store_true", help="show each wrong answer")
    given = options.parse_args()
    if unknown := set(given.parts) - set(PARTS):
        options.error(f"no such part: {', '.join(unknown)}")
    met = []
    with tempfile.TemporaryDirectory() as folder:
        (given.keep or Path(folder)).mkdir(parents=True, exist_ok=True)
        with chdir(given.keep or folder):
            for language in given.language or EQUAL:
                for part in given.parts or PARTS:
                    met += PARTS[part](Trial(language, given.sample, given.verbose))
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
