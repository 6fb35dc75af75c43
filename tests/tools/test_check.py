import json
import subprocess
import sys
from pathlib import Path

import pytest

from cdpc.tools.checking import check_grammar

HEAD = """\
clause S
phrase NP
feature number = singular | plural
tag DT, IN, NN(singular), NNS(plural)
word "the" = DT
word "of" = IN
word "sheep" = NN | NNS
start top
packet top { rule open { [number | DT | IN] => create S; activate body } }
"""
OTHER = "ordered packet other { use body rule %s => attach 1st } }"
TO_OTHER = "extend packet top { rule second { [NP] => create NP; activate other } }"


def check(body, more=""):
    rules = "".join(f"rule {rule} => attach 1st }}\n" for rule in body)
    return check_grammar("g.cdpg", f"{HEAD}ordered packet body {{\n{rules}}}\n{more}")


def messages(found, code):
    return [diagnostic.message for diagnostic in found if diagnostic.code == code]


@pytest.mark.parametrize(
    ("rules", "winners"),
    [
        (["a { [NN | NNS]", "z { [NN] [DT]"], "a"),
        (["a { [NN]", "b { [DT]", "c { [NNS]", "z { [NN | NNS]"], "a or c"),
        (["a { [maybe NN]", "b { [never NN]", "z { [NNS]"], "a or b"),
        (["z { [NN]", "a priority 5 { [NN]"], "a"),
        (["a { [IN]", 'z { ["of"]'], "a"),
        (["a { [singular]", "z { [NN]"], "a"),
        (["a { [number] []", "z { [NN] [NN] where agree(1st, 2nd, number)"], "a"),
        ([f"{n} {{ [NN] where agree(1st, last, number)" for n in "az"], "a"),
        (["a { [NN] [DT]", "z { [NN]"], None),
        (["a { [never NN]", "z { [NNS]"], None),
        (["a { [NN]", "z { [NN] or [DT]"], None),
        (["a { [NN] where agree(1st, last, number)", "z { [NN]"], None),
        (["a { [NN]", "z priority 5 { [NN] [DT]"], None),
    ],
)
def test_shadowing(rules, winners):
    expected = [f"rule z can never fire: wherever it matches, {winners} wins"] if winners else []
    assert messages(check(rules), "shadowed") == expected


def test_a_used_packet_shadows_its_user_but_is_not_shadowed_where_it_stands_alone():
    found = check(["a { [NN]"], TO_OTHER + OTHER % "z { [NN]")
    assert "a (packet body) wins" in messages(found, "shadowed")[0]
    assert not messages(check(["a { [NN]"], TO_OTHER + OTHER % "z priority 5 { [NN]"), "shadowed")


def test_a_word_that_rules_relabel_is_not_judged_by_the_lexicon():
    more = "extend packet top { rule turn priority 5 { [NN] => label 1st as plural } }"
    assert not messages(check(["a { [singular]", "z { [NN]"], more), "shadowed")


@pytest.mark.parametrize(
    ("rule", "more", "code", "name"),
    [
        ("[NN]", "feature mood = sad | glad", "unused-feature", "mood"),
        ("[NN]", 'feature rare word "x" = NN(rare)', "unused-feature", "rare"),
        ("[sad]", 'feature mood = sad | glad word "x" = NN(sad)', "unused-feature", "glad"),
        ("[NN]", "define noun = NN", "unused-definition", "noun"),
        ("[NN]", "condition alone = last [empty]", "unused-condition", "alone"),
        ("[NN]", "action shift { attach 1st }", "unused-action", "shift"),
        ("[NN]", "register gap", "unused-register", "gap"),
        ("[NN] where gap [S]", "register gap", "unset-register", "gap"),
        ("[NN]", "packet idle { }", "inactive-packet", "idle"),
        ("[NN]", "packet idle { rule r { [DT] => activate idle } }", "inactive-packet", "idle"),
        ("[]", "", "unguarded-default", "only"),
        ("[NN] or [] []", "", "unguarded-default", "only"),
        ("[DT, plural]", "", "unmeetable-test", "only"),
        ('["of", NN]', "", "unmeetable-test", "only"),
        ("[NN] or [NP]", "", "unmeetable-test", "only"),
        ("[NN] where current [has NP]", "", "unmeetable-test", "only"),
        ("[NN] where current [plural]", "", "unmeetable-test", "only"),
        ("[NN, not rare]", "feature rare", "never-given", "rare"),
    ],
)
def test_each_warning_points_at_its_name(rule, more, code, name):
    (found,) = check([f"only {{ {rule}"], more)
    start = found.span.column - 1
    assert (found.code, found.span.line_text[start : start + found.span.length]) == (code, name)
    assert found.remedy


@pytest.mark.parametrize(
    ("rule", "more"),
    [
        ("[NN] where agree(1st, last, kind)", 'feature kind = x | y word "z" = NN(x) | NN(y)'),
        ("[DT, plural]", "extend packet top { rule r priority 5 { [DT] => label 1st as plural } }"),
        ("where last [DT]", ""),
    ],
)
def test_sound_rules_get_no_warning(rule, more):
    assert check([f"only {{ {rule}"], more) == []


def test_imports_and_tables_do_not_nag(toy):
    Path("words.tsv").write_text("ox 3 NN(horned, kinds)\n")
    more = 'table "words.tsv" feature horned, a, b, spare define kinds = a, b'
    assert messages(check(["only { [NN]"], more), "unused-feature") == [
        "feature spare is never tested or agreed on"
    ]
    own = "start mine packet mine { rule r { [NN] => create NP; attach 1st; finish } }"
    assert check_grammar("g.cdpg", f'import "core" {own}') == []


def test_a_users_own_import_is_checked(toy):
    toy("feature spare")
    (found,) = check_grammar("g.cdpg", 'import "toy"')
    assert (found.code, found.span.file) == ("unused-feature", "toy.cdpg")


@pytest.mark.parametrize(
    ("more", "status", "codes"),
    [("", 0, []), ("feature spare", 1, ["unused-feature"]), ('word "a" = ZZ', 2, ["undeclared"])],
)
def test_exit_codes_and_json(toy, cdpc, more, status, codes):
    toy()
    Path("g.cdpg").write_text(f'import "toy"\n{more}')
    result = cdpc("check", "g.cdpg", "--format", "json")
    found = json.loads(result.stdout)
    assert (result.exit_code, [d["code"] for d in found]) == (status, codes)
    assert all(d["remedy"] and d["span"]["line"] == 2 for d in found)
    text = cdpc("check", "g.cdpg")
    assert text.exit_code == status
    assert all(f"[{code}]" in text.output for code in codes)


def test_check_imports_no_numba():
    code = (
        "import sys; from cdpc.cli import main\n"
        "main(['check', 'core'], standalone_mode=False); print('numba' in sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=Path(__file__).parents[2], capture_output=True, text=True
    )
    assert done.stdout == "no findings\nFalse\n"
