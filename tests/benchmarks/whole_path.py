"""Everything that a user calls, beside a peer in the same run, on one core.

python tests/benchmarks/whole_path.py [ROW...] [--words N] [--list]

A ROW is a name or a pattern, such as `target/*`. Each row gives the CPU time of its first run, in
which the words are new to the parser, and of its best. The rows are then listed by how many times
as fast as their peer they are, worst first. Exits with 1 if a target is missed.
"""

import os

for library in ("OMP", "OPENBLAS", "MKL", "BLIS"):
    os.environ[f"{library}_NUM_THREADS"] = "1"  # read when the libraries are imported

import argparse  # noqa: E402
import compileall  # noqa: E402
import json  # noqa: E402
import resource  # noqa: E402
import shutil  # noqa: E402
import subprocess  # noqa: E402
import sys  # noqa: E402
import tempfile  # noqa: E402
from collections.abc import Callable  # noqa: E402
from contextlib import chdir  # noqa: E402
from fnmatch import fnmatch  # noqa: E402
from functools import cache, partial  # noqa: E402
from itertools import cycle  # noqa: E402
from pathlib import Path  # noqa: E402
from typing import NamedTuple  # noqa: E402

from deterministic import cdpc_job, seconds, spacy_job  # noqa: E402
from home_lists import home_of  # noqa: E402

import cdpc  # noqa: E402
from cdpc.native.variants import VNNI, runs_here, variants  # noqa: E402
from cdpc.printing.job import Job  # noqa: E402
from cdpc.printing.output import Output, Style  # noqa: E402
from cdpc.text.formats import FORMATS, read_sentences, streams_of  # noqa: E402

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT.parent / "shared" / "data"
CDPC = [sys.executable, "-m", "cdpc"]
PARSERS = {
    "rules": partial(cdpc.load, "english", "rules"),
    "net": partial(cdpc.load, "english", fallback=False),
    "default": partial(cdpc.load, "english"),
    "treebank": partial(cdpc.load, "treebank"),
}
TOOLS = {
    "check": "check copy/core.cdpg",
    "compile": "compile copy/core.cdpg",
    "train": "train --force copy/core.cdpg",
    "test": "test core",
    "verify": "verify core --examples 100",
    "generate": "generate -g core -n 1000",
    "diff": "diff core english -t Dogs",
    "trace": "trace -g english -t Dogs",
    "fmt": "fmt copy/core.cdpg",
    "help": "--help",
}
SHORT_SENTENCE = 12
SPACY_SAMPLE = 1000
"""spaCy's rate is taken on every nth sentence, about this many, since it is steady and slow."""
SPACY_TEXT = """
import json, sys, spacy
nlp = spacy.load("en_core_web_sm")
for doc in nlp.pipe(open(sys.argv[1], encoding="utf-8"), batch_size=256):
    print(json.dumps(doc.to_json()))
"""
SPACY_FIRST = "import spacy; print(spacy.load('en_core_web_sm')('The boy has left.'))"


class Work(NamedTuple):
    run: Callable[[], float]
    """Returns the seconds that it took."""
    words: int = 0
    """0 where the time is not for a text."""


class Row(NamedTuple):
    own: Callable[[], Work]
    peer_name: str
    peer: Callable[[], Work]
    target: float | None = None


def command_seconds(command, **variables):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, stdout=subprocess.DEVNULL, env=os.environ | variables)
    if not (done.returncode == 1 and {"lint", "diff"} & set(command)):  # they found something
        done.check_returncode()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def command(arguments, words=0):
    return Work(partial(command_seconds, arguments), words)


def call(job, sentences):
    return Work(partial(seconds, job), sum(map(len, sentences)))


def first_words(sentences, words):
    for tokens in sentences:
        if words <= 0:
            return
        words -= len(tokens)
        yield list(tokens)


def sample(sentences):
    return sentences[:: max(1, len(sentences) // SPACY_SAMPLE)]


@cache
def spacy_pipeline():
    import spacy

    return spacy.load("en_core_web_sm")


class Benchmark:
    """It works in the current folder, and makes each input when a row first needs it."""

    def __init__(self, data, words):
        self.data, self.words = data, words
        self.ewt = self._read("ud/en_ewt-ud-train.conllu")
        self.news = self._read("text/news.txt.gz")

    def _read(self, name):
        sentences = read_sentences(self.data / name)
        return list(first_words((sentence.tokens for sentence in sentences), self.words))

    def accepted(self):
        return [each.tokens for each in PARSERS["rules"]().pipe(self.ewt) if each.grammatical]

    def short(self):
        return sample([tokens for tokens in self.news if len(tokens) <= SHORT_SENTENCE])

    def file(self, input_format):
        """The news in one of the input formats."""
        path = Path(f"news.{input_format}")
        if not path.exists():
            path.write_text("".join(self._written(input_format)), encoding="utf-8")
        return path

    def _written(self, input_format):
        if input_format in ("text", "lines"):
            return self._raw_lines()
        if input_format == "tokens":
            return (f"{' '.join(tokens)}\n" for tokens in self.news)
        if input_format == "tagged":
            trees = (result.tree for result in PARSERS["treebank"]().pipe(self.news))
            return (f"{' '.join(map('/'.join, tree.tagged_words()))}\n" for tree in trees)
        parts, style = [], Style({"trees": "penn"}.get(input_format, input_format))
        Job(PARSERS["treebank"](), style).run(
            streams_of(self.file("text"), "text"), Output(parts.append, print)
        )
        return parts

    def _raw_lines(self):
        sentences = read_sentences(self.data / "text/news.txt.gz")
        for _, sentence in zip(self.news, sentences, strict=False):
            ends = [sentence.offsets[0][0], *(end for _, end in sentence.offsets)]
            for token, (start, _), end in zip(
                sentence.tokens, sentence.offsets, ends, strict=False
            ):
                yield " " * (start > end) + token
            yield "\n"

    def printing(self, load, input_format, output_format, file=None, **style):
        """What `cdpc parse` does once it has loaded the parser."""
        job, file = Job(load(), Style(output_format, **style)), file or self.file(input_format)
        words = [sentence.tokens for sentence in read_sentences(file, input_format)]
        output = Output(str.encode, lambda *_: None)
        return call(lambda: job.run(streams_of(file, input_format), output), words)

    def piping(self, name, sentences):
        return call(cdpc_job(PARSERS[name](), sentences()), sentences())

    def one_by_one(self, parse):
        texts = list(map(" ".join, self.short()))
        return call(lambda: list(map(parse, texts)), self.short())

    def parsing_singly(self, name):
        parser = PARSERS[name]()
        return self.one_by_one(lambda text: str(parser.parse(text).tree))

    def on_news(self, *arguments, input_format="text"):
        return command([*arguments, self.file(input_format)], sum(map(len, self.news)))

    def spacy_on_text(self, nlp=None, write=lambda doc: json.dumps(doc.to_json())):
        nlp, lines = nlp or spacy_pipeline(), self.file("text").read_text("utf-8").splitlines()
        texts = sample(lines)
        return call(lambda: list(map(write, nlp.pipe(texts, batch_size=256))), sample(self.news))

    def component(self):
        import spacy

        nlp = spacy.blank("en")
        nlp.add_pipe("sentencizer")
        nlp.add_pipe("cdpc", config={"grammar": "treebank"})
        return self.spacy_on_text(nlp, len)

    def commands(self, output_format):
        """With the grammar that is imported from Home Assistant's English sentences."""
        home = self.data / "commands" / "home"
        if not Path("home.cdpg").exists():
            for step in ("import", home / "en.yaml", "-o"), ("compile",), ("train",):
                command_seconds([*CDPC, *step, "home.cdpg"])
        rows = list(map(json.loads, (home / "en.jsonl").read_text("utf-8").splitlines()))
        said = first_words(cycle(row["text"].split() for row in rows), self.words)
        Path("said.txt").write_text("\n".join(map(" ".join, said)), encoding="utf-8")
        parser = cdpc.load("home.cdpg").with_lists(**home_of(rows))
        return self.printing(lambda: parser, "lines", output_format, "said.txt")

    def earley(self, output_format):
        grammar, file = (self.data / "cfg" / f"wallstreet.{end}" for end in ("gr", "sen"))
        load = partial(cdpc.load, grammar)
        return self.printing(load, "tokens", output_format, file, is_earley=True)

    def tool(self, name):
        shutil.copytree(ROOT / "grammars", "copy", dirs_exist_ok=True)
        if name == "train":
            command_seconds([*CDPC, *TOOLS["compile"].split()])
        return command([*CDPC, *TOOLS[name].split()])


def target_rows(bench):
    def beside_spacy(own, sentences, target):
        return Row(own, "spaCy", lambda: call(spacy_job(s := sample(sentences())), s), target)

    def piping(name, sentences, target):
        return beside_spacy(partial(bench.piping, name, sentences), sentences, target)

    def singly(name, target):
        own = partial(bench.parsing_singly, name)
        return Row(own, "nlp(text)", lambda: bench.one_by_one(spacy_pipeline()), target)

    def drawing(name):
        work = partial(bench.printing, PARSERS[name], "text")
        return Row(partial(work, "tree"), "its JSON", partial(work, "json"), 1)

    def whole_json(target, *options):
        own = partial(bench.on_news, *CDPC, "parse", *options, "--format", "json")
        return Row(own, "spaCy", partial(bench.on_news, sys.executable, "-c", SPACY_TEXT), target)

    has_vnni = any(variant.level >= VNNI for variant in filter(runs_here, variants()))
    conllu = partial(bench.printing, PARSERS["treebank"], "tokens", "conllu")
    first = partial(command, [*CDPC, "parse", "-t", "The boy has left."])
    return {
        "rules": piping("rules", bench.accepted, 100),
        "net": piping("net", bench.ewt.copy, 50),
        "default": piping("default", bench.ewt.copy, 3),
        "treebank": piping("treebank", bench.ewt.copy, 15 if has_vnni else 10),
        "conllu": beside_spacy(conllu, bench.news.copy, 10 if has_vnni else 7),
        "json": whole_json(5),
        "json-treebank": whole_json(8, "-m", "treebank"),
        "one-grammar": singly("net", 50),
        "one-model": singly("treebank", 10),
        "drawing": drawing("default"),
        "drawing-treebank": drawing("treebank"),
        "first-answer": Row(
            first, "spaCy", partial(command, [sys.executable, "-c", SPACY_FIRST]), 2
        ),
    }


def text_works(bench):
    """The other ways to have a text parsed, whose peer is spaCy from raw text to its JSON."""
    works = {"component": bench.component}
    for name, load in PARSERS.items():
        extras = {"net": ["steps"], "default": ["steps", "conllu"], "treebank": ["conllu"]}
        for output in ("penn", "json", "tree", "svg", "latex", *extras.get(name, ())):
            works[f"{name}/to-{output}"] = partial(bench.printing, load, "text", output)
        for given in FORMATS[1:]:
            works[f"{name}/from-{given}"] = partial(bench.printing, load, given, "penn")
        works[f"{name}/pipe"] = partial(bench.piping, name, bench.news.copy)
        works[f"{name}/one"] = partial(bench.parsing_singly, name)
    for output in ("penn", "json", "tree"):
        works[f"imported/to-{output}"] = partial(bench.commands, output)
        works[f"earley/to-{output}"] = partial(bench.earley, output)
    run = partial(bench.on_news, *CDPC)
    return works | {
        "command/roles": partial(run, "roles"),
        "command/lint": partial(run, "lint"),
        "command/coverage": partial(run, "coverage", "-g", "english"),
        "command/evaluate": partial(run, "evaluate", "brackets", input_format="trees"),
    }


def all_rows(bench):
    def once(make):
        work = make()
        best = min(work.run() for _ in range(2))
        return work._replace(run=lambda: best)

    spacy = cache(partial(once, bench.spacy_on_text))
    start = cache(partial(once, partial(bench.tool, "help")))
    return (
        {f"target/{name}": row for name, row in target_rows(bench).items()}
        | {name: Row(work, "spaCy", spacy) for name, work in text_works(bench).items()}
        | {f"tool/{name}": Row(partial(bench.tool, name), "--help", start) for name in TOOLS}
    )


def measure(name, row, repeats):
    """How many times as fast as its peer the row is at best, and its line."""
    works = row.own(), row.peer()
    # In turns, so that a busy spell slows both alike.
    rounds = [[work.run() / (work.words or 1) for work in works] for _ in range(repeats)]
    own, peer = map(min, zip(*rounds, strict=True))
    shown = (
        f"{1 / time:,.0f} words/s" if works[0].words else f"{time:.2f} s"
        for time in (rounds[0][0], own)
    )
    line = "{:26}{:>19}{:>19}".format(name, *shown) + f"{peer / own:8.2f} times {row.peer_name}"
    if row.target:
        line += f" (target {row.target}{', missed' * (peer / own < row.target)})"
    print(line, flush=True)
    return peer / own, line


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("rows", nargs="*", default=["*"], metavar="ROW")
    options.add_argument("--words", type=int, default=200_000, help="the size of each text")
    options.add_argument("--repeats", type=int, default=3)
    options.add_argument("--data", type=Path, default=DATA)
    options.add_argument("--list", action="store_true", help="print the rows' names")
    given = options.parse_args()
    rows = all_rows(Benchmark(given.data.resolve(), given.words))
    rows = {name: rows[name] for name in rows if any(fnmatch(name, row) for row in given.rows)}
    if not rows:
        options.error("no row has such a name; see --list")
    if given.list:
        print(*rows, sep="\n")
        return 0
    compileall.compile_dir(Path(cdpc.__file__).parent, quiet=2)  # as an install and the peer have
    print(f"{'':26}{'first run':>19}{'best run':>19}")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        found = {name: measure(name, row, given.repeats) for name, row in rows.items()}
    print("\nWorst first:", *(line for _, line in sorted(found.values())), sep="\n")
    return 0 if all(found[name][0] >= (row.target or 0) for name, row in rows.items()) else 1


if __name__ == "__main__":
    sys.exit(main())
