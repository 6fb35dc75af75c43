"""`cdpc lint` against Harper 2.10, on the same prose. It needs node and npm.

python tests/benchmarks/lint.py ../shared/data/text/news.txt.gz

Both are timed by processor time, loaded and warmed up on other text. Harper, being slow, gets only
the first part. Exits with 1 unless cdpc checks 25 times as many words a second.
"""

import argparse
import json
import subprocess
import sys
import time
from itertools import accumulate, takewhile

import cdpc
from cdpc.files import cache_folder
from cdpc.streams import read_exact
from cdpc.tools.linting.linter import lint
from cdpc.tools.linting.passages import Document

TARGET, HARPER = 25, "harper.js@2.10"
WARMING_WORDS = 1000
TIME_HARPER = """
import { readFileSync } from "node:fs";
import { LocalLinter } from "harper.js";
import { binary } from "harper.js/binary";

const [warming, text] = JSON.parse(readFileSync(0, "utf8"));
const linter = new LocalLinter({ binary });
await linter.lint(warming, { language: "markdown" });
const start = process.cpuUsage();
await linter.lint(text, { language: "markdown" });
const { user, system } = process.cpuUsage(start);
console.log((user + system) / 1e6);
"""


def opening(paragraphs, words):
    totals = accumulate(len(paragraph.split()) for paragraph in paragraphs)
    return "\n\n".join(paragraphs[: len(list(takewhile(lambda n: n <= words, totals))) + 1])


def harper_speed(warming, text):
    folder = cache_folder() / "harper"
    if not (folder / "node_modules" / "harper.js").is_dir():
        subprocess.run(["npm", "install", "--silent", "--prefix", folder, HARPER], check=True)
    # Without tiering, no compiler thread is still at work on Harper's code while it is timed.
    command = ["node", "--no-liftoff", "--no-wasm-lazy-compilation", "--input-type=module"]
    given = json.dumps([warming, text])
    seconds = subprocess.check_output(
        [*command, "-e", TIME_HARPER], input=given, cwd=folder, text=True
    )
    return len(text.split()) / float(seconds)


def own_speed(warming, text, input_format):
    parser = cdpc.load()
    lint(Document("warming", warming), input_format, parser)
    start = time.process_time()
    lint(Document("text", text), input_format, parser)
    return len(text.split()) / (time.process_time() - start)


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("text")
    options.add_argument("--words", type=int, default=100_000)
    options.add_argument("--harper-words", type=int, default=5000)
    given = options.parse_args()
    paragraphs = list(dict.fromkeys(read_exact(given.text).split("\n\n")))
    warming = opening(paragraphs[::-1], WARMING_WORDS)
    peer = harper_speed(warming, opening(paragraphs, given.harper_words))
    print(f"Harper           {peer:8,.0f} words/s")
    ratios = []
    for input_format in ("text", "markdown"):
        own = own_speed(warming, opening(paragraphs, given.words), input_format)
        ratios.append(own / peer)
        print(
            f"cdpc, {input_format:10} {own:8,.0f} words/s, {own / peer:.1f} times; target {TARGET}"
        )
    return 0 if min(ratios) >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
