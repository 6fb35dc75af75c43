"""What a user installs: a wheel, or the repository by its git URL."""

import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parent.parent
SENTENCE = "John should have scheduled the meeting."
TREE = (
    "(S (NP-SBJ (NNP John)) (VP (MD should) (VP (VB have) (VP (VBN scheduled)"
    " (NP (DT the) (NN meeting))))) (. .))"
)


def pip(*arguments):
    offline = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir"]
    subprocess.run([sys.executable, "-m", "pip", *map(str, arguments), *offline], check=True)


def run(site, folder, *arguments):
    """Python with the installed cdpc, bound by file permissions even if the tests run as root."""
    command = [sys.executable, *map(str, arguments)]
    if os.geteuid() == 0 and shutil.which("setpriv"):
        command = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override", *command]
    environment = {**os.environ, "PYTHONPATH": str(site), "XDG_CACHE_HOME": str(folder / "cache")}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def cdpc(site, folder, *arguments):
    return run(site, folder, site / "bin" / "cdpc", *arguments)


def set_writable(folder, writable):
    for path in [folder, *folder.rglob("*")]:
        mode = path.stat().st_mode
        path.chmod(mode | 0o200 if writable else mode & ~0o222)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A read-only install of the wheel."""
    folder = tmp_path_factory.mktemp("wheel")
    pip("wheel", "--wheel-dir", folder, ROOT)
    pip("install", "--no-compile", "--target", folder / "site", *folder.glob("*.whl"))
    set_writable(folder / "site", False)
    yield folder / "site"
    set_writable(folder / "site", True)


def test_the_wheel_parses_from_any_folder(site, tmp_path):
    assert run(site, tmp_path, "-c", "import cdpc; print(cdpc.__file__)").startswith(str(site))
    output = cdpc(site, tmp_path, "parse", "-g", "core", "--format", "penn", "-t", SENTENCE)
    assert output == f"{TREE}\n"
    assert list(tmp_path.iterdir()) == []


def test_the_readme_runs_on_the_wheel(site, tmp_path):
    script = """
import pathlib, sys
sys.path.append(sys.argv[1])
import test_docs
readme, test_docs.ROOT = test_docs.ROOT / "README.md", pathlib.Path(sys.argv[2])
test_docs.run_page(readme.read_text(encoding="utf-8"))
print(sys.modules["cdpc"].__file__)
"""
    assert run(site, tmp_path, "-c", script, ROOT / "tests", site).startswith(str(site))


def test_the_wheel_takes_orders_from_a_menu(site, tmp_path):
    (tmp_path / "menu.json").write_text('{"topping": [{"in": "figs", "out": "FIG"}]}')
    options = ["-g", "orders", "--lists", "menu.json", "--format", "json"]
    assert '"FIG"' in cdpc(site, tmp_path, "parse", *options, "-t", "a pizza with figs")


def test_the_wheel_names_its_platform(site):
    (wheel,) = site.parent.glob("*.whl")
    assert wheel.name.endswith(f"{platform.machine()}.whl")


@pytest.mark.parametrize(
    "command",
    [
        ["parse", "-g", "english", "--format", "json", "-t", "The boys has left."],
        ["parse", "-m", "treebank", "--format", "json", "-t", SENTENCE],
        ["parse", "-g", "tiny.pcfg", "--format", "json", "-t", "a a"],
        ["coverage", "-g", "core", "text.txt"],
        ["train", "pets.cdpg"],
    ],
)
def test_no_everyday_job_compiles_a_kernel(site, tmp_path, command):
    (tmp_path / "tiny.pcfg").write_text("S -> 'a' [0.5] | S S [0.5]\n")
    (tmp_path / "text.txt").write_text(SENTENCE)
    shutil.copy(ROOT / "tests/stored/project/grammars/pets.cdpg", tmp_path)
    cdpc(site, tmp_path, "compile", "pets.cdpg")
    script = "import sys; sys.modules['numba'] = None; from cdpc.cli import main; main()"
    run(site, tmp_path, "-c", script, *command)
    assert not (tmp_path / "cache").exists()


def test_a_users_grammar_imports_a_bundled_one(site, tmp_path):
    (tmp_path / "mine.cdpg").write_text('import "core"\nword "wug" = NNS\n')
    cdpc(site, tmp_path, "compile", "mine.cdpg")
    arguments = "--decider", "rules", "--format", "penn", "-t", "The wug bark."
    assert "(NNS wug)" in cdpc(site, tmp_path, "parse", "-g", "mine.cdpg", *arguments)


def test_training_a_bundled_grammar_writes_to_the_working_folder(site, tmp_path):
    cdpc(site, tmp_path, "train", "--force", "--no-repair", "core")
    assert (tmp_path / "generated" / "core" / "net.safetensors").is_file()


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is not a git checkout")
def test_an_install_from_the_git_url_parses(tmp_path):
    site = tmp_path / "site"
    pip("install", "--no-compile", "--target", site, f"git+{ROOT.as_uri()}")
    output = cdpc(site, tmp_path, "parse", "-g", "core", "--format", "penn", "-t", SENTENCE)
    assert output == f"{TREE}\n"


def test_spacy_finds_the_component_by_its_entry_point(site, tmp_path):
    script = f"""
import spacy
nlp = spacy.blank("en")
nlp.add_pipe("cdpc", config={{"grammar": "core"}})
print(*[sentence._.tree for sentence in nlp({SENTENCE!r}).sents])
"""
    assert run(site, tmp_path, "-c", script) == f"{TREE}\n"
    assert (site / "cdpc" / "py.typed").is_file()
