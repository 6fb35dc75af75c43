"""How long an editor waits for `cdpc lsp`, beside the time of a full analysis in the same run.

python tests/benchmarks/language_server.py english/clauses
"""

import runpy
import sys
import time
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parents[2]
Editor = runpy.run_path(str(ROOT / "tests" / "tools" / "test_lsp.py"))["Editor"]


def seconds(action):
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def main(name):
    editor, text = Editor(ROOT), (ROOT / "grammars" / f"{name}.cdpg").read_text(encoding="utf-8")

    def diagnose(typed):
        editor.type(name, typed)
        return editor.diagnostics(name)

    def during_analysis(request, turn):
        editor.type(name, f"{text}# {request} {turn}\n")
        editor.ask(request, name, "activate ", 9)
        time.sleep(0.6)
        waited = seconds(lambda: editor.ask(request, name, "activate ", 9))
        editor.diagnostics(name)
        return waited

    diagnose(text)
    waits = {"full analysis": [seconds(lambda n=n: diagnose(f"{text}# {n}\n")) for n in range(3)]}
    for request in ("hover", "completion"):
        waits[f"{request}, during analysis"] = [during_analysis(request, n) for n in range(2)]
    waits["syntax error"] = [seconds(lambda n=n: diagnose(f"{text}? {n}\n")) for n in range(3)]
    editor.run(editor.stop())
    for what, times in waits.items():
        share = median(times) / median(waits["full analysis"])
        print(f"{what:28} {median(times):6.2f} s {share:6.0%}")


if __name__ == "__main__":
    main(sys.argv[1])
