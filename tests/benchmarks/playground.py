"""How long the playground's page waits with `english`, from the last key to the fresh answer.

python tests/benchmarks/playground.py

The waits are measured in Chromium, and include the page's pause. Beside each is the CPU time of
the server's calls, which a busy machine does not lengthen, and of the command that does that job.
"""

import gc
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from cdpc.playground.playground import Playground
from cdpc.playground.queries import Query
from cdpc.playground.server import OBJECTS_BETWEEN_COLLECTIONS
from cdpc.playground.session import Draft

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
from tests.playground.page import Page, Served, new_browser

GRAMMAR, PART = "bundled:english.cdpg", "bundled:english/be.cdpg"
SENTENCES = [
    "John should have scheduled the meeting.",
    "The meetings was scheduled for Tuesday.",
    "Which book did she say that he had read?",
    "She have a apple in in her bag.",
    "No idea, really, what with the rain and all.",
    "The committee, which had been meeting in secret for several weeks, finally announced on "
    "Tuesday that it would recommend closing three of the schools that the city had built during "
    "the boom years.",
    "If it rains tomorrow, we will stay at home and read.",
]
# A rule that compiles and earns a warning, so that all of the check is timed.
RULES = [f"\npacket spare-{n} {{ rule spare-{n} {{ [NN] => attach 1st }} }}" for n in range(5)]
TARGETS = {"answer": 0.1, "marks": 1.2}

WAIT = """
const [kind, text, done] = arguments;
const region = document.getElementById(kind === "answer" ? "answer" : "status");
const started = performance.now();
new MutationObserver((_, observer) => {
  if (region.ariaBusy === "true") return;
  observer.disconnect();
  requestAnimationFrame(() => done((performance.now() - started) / 1000));
}).observe(region, { attributeFilter: ["aria-busy"] });
if (kind === "marks") ace.edit("editor").session.insert({ row: Infinity, column: 0 }, text);
else {
  const box = document.getElementById("sentence");
  box.value = text;
  box.dispatchEvent(new InputEvent("input"));
}
"""


def in_browser(root):
    def wait(kind, text):
        waited = browser.execute_async_script(WAIT, kind, text)
        page.settle()
        return waited

    server = Served(root)
    try:
        with new_browser() as browser:
            page = Page(browser, server.url)
            answers = [wait("answer", sentence) for sentence in SENTENCES]
            page.choose("#file", PART)
            page.until(lambda: not page.edited().startswith("# english:"))
            marks = [wait("marks", rule) for rule in RULES]
            assert page.texts("#editor .ace_warning, #diagnostics .warning")
    finally:
        server.stop()
    return {"answer": answers, "marks": marks}


def cpu_seconds(action):
    started = time.process_time()
    action()
    return time.process_time() - started


def in_server(root):
    def answer(sentence):
        calls["split"](Draft(GRAMMAR), sentence)
        calls["parse"](Query(Draft(GRAMMAR), sentence))

    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    calls = Playground(root).calls
    answer("Load it.")
    drafts = [Draft(GRAMMAR, {PART: calls["open"](PART)["text"] + rule}) for rule in RULES]
    return {
        "answer": [cpu_seconds(lambda text=text: answer(text)) for text in SENTENCES],
        "marks": [cpu_seconds(lambda draft=draft: calls["check"](draft)) for draft in drafts],
    }


def command_seconds(root, *arguments):
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([sys.executable, "-m", "cdpc", *arguments], cwd=root, capture_output=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def main(root):
    waits, calls = in_browser(root), in_server(root)
    (root / "edited.cdpg").write_text(f'import "english"{RULES[0]}')
    commands = {
        "answer": command_seconds(root, "parse", "-g", "english", "-t", SENTENCES[1]),
        "marks": command_seconds(root, "check", "edited.cdpg"),
    }
    print(f"{'ms':8}{'median':>8}{'worst':>8}{'target':>8}{'server':>8}{'worst':>8}{'command':>9}")
    for kind, target in TARGETS.items():
        figures = (
            median(waits[kind]),
            max(waits[kind]),
            target,
            median(calls[kind]),
            max(calls[kind]),
        )
        print(f"{kind:8}{''.join(f'{1000 * n:8.0f}' for n in figures)}{1000 * commands[kind]:9.0f}")
    return any(median(waits[kind]) > target for kind, target in TARGETS.items())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(Path(folder)))
