"""Imported grammars against hassil itself, on files in the styles of several languages."""

import random
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner
from hassil import Intents

import cdpc
from cdpc.cli import main
from cdpc.tools.from_hassil import import_hassil
from tests.tools.from_hassil.peer import Peer, sampled_sentence

LANGUAGES = Path(__file__).parent / "languages"
CONTEXT = {"area": "Here"}
NAMES = {
    "fr": (["éclairage", "ventilo", "lampe d'été"], ["entrée", "salle de bain", "salon"]),
    "it": (["abat-jour", "luce grande", "luce"], ["ingresso", "cucina", "camera"]),
    "nl": (["lamp", "keukenlamp", "tv-lamp"], ["keuken", "woonkamer", "hal"]),
    "ru": (["люстр(а|у)", "Ночник", "свет в ванной"], ["кухне", "ванной", "Зал[е]"]),
    "hu": (["lámp(a|á)", "ventilátor", "Öreg tévé"], ["nappali", "konyh(a|á)", "kert"]),
    "fi": (["valo", "keittiön valo", "tuuletin"], ["keittiö", "olohuonee", "sauna"]),
    "tr": (["Işık", "lamba", "İç lamba"], ["mutfak", "salon", "Yatak odası"]),
    "zh": (["台灯", "卧室灯", "LED 灯带"], ["卧室", "客厅", "主卧"]),
}


def matchers(file, lists):
    grammar = Path(file.with_suffix(".cdpg").name)
    grammar.write_text(import_hassil([file], warn=pytest.fail), encoding="utf-8")
    result = CliRunner().invoke(main, ["compile", str(grammar)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    ours = cdpc.load(grammar, "rules").with_lists(lists, CONTEXT)
    return ours, Peer(Intents.from_files([file])).with_lists(lists, CONTEXT)


def as_people_type(text, skip_words, generator):
    words = generator.choice([text, text.replace("' ", "'")]).split(" ")
    if generator.random() < 0.3:
        words.insert(generator.randint(0, len(words)), generator.choice(skip_words))
    if generator.random() < 0.2:
        words[0] += ","
    case = generator.choice([str, str, str.capitalize, str.upper])
    text = case(" ".join(words)) + generator.choice(["", "", ".", " ?"])
    return generator.choice([text, text.replace("'", "’")])


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("language", NAMES)
def test_sentences_mean_what_they_do_to_hassil(language):
    names, areas = NAMES[language]
    domains = ["light", "fan", "light"]
    entries = [
        {"in": n, "out": n, "context": {"domain": d}} for n, d in zip(names, domains, strict=True)
    ]
    ours, theirs = matchers(LANGUAGES / f"{language}.yaml", {"name": entries, "area": areas})
    generator, matched = random.Random(1), 0
    for _ in range(300):
        text = sampled_sentence(theirs, generator)
        text = as_people_type(text, theirs.intents.skip_words, generator)
        if expected := theirs.meaning(text):
            matched += 1
            assert ours.parse(text).meaning == expected, text
    assert matched > 150


WORDS = ["go", "up", "red", "lamp", "to", "the"]
SLOTS = ["{name}", "{name}s", "{area}", "{size}", "{level}", "{level:other}%", "{size:@said}"]


def template(generator, rules, depth=2):
    def part():
        kind = generator.randrange(9 if depth else 6)
        if kind < 4:
            return generator.choice(WORDS) + generator.choice(["", "", "", "[s]"])
        if kind < 6:
            return generator.choice([*SLOTS, *(f"<{rule}>" for rule in rules)])
        first, second = (template(generator, rules, depth - 1) for _ in range(2))
        return [f"({first}|{second})", f"[{first}]", f"({first};{second})"][kind - 6]

    return " ".join(part() for _ in range(generator.randint(1, 2)))


def block(generator, rules):
    ends = ["", "", "", " {item}", " {item} up"]
    sentences = [f"{generator.choice(WORDS)} {template(generator, rules)}" for _ in range(2)]
    extras = [
        {"slots": {"size": "usual", "fixed": [1, {"a": True}]}},
        {"requires_context": {"domain": ["light", "lock"]}},
        {"requires_context": {"area": {"slot": True}}},
        {"excludes_context": {"domain": "fan"}},
        {"expansion_rules": {"x": template(generator, [])}},
        {"lists": {"size": {"values": ["small", {"in": "big", "out": 2}]}}},
    ]
    sentences = [sentence + generator.choice(ends) for sentence in sentences]
    return {"sentences": sentences} | generator.choice(extras) | generator.choice(extras)


def random_intents(generator):
    return {
        "language": "en",
        "skip_words": ["please", "for me"],
        "lists": {
            "size": {"values": [{"in": "big[ger]", "out": 9}, "red", {"in": "tiny", "out": False}]},
            "level": {"range": {"from": 0, "to": 30, "multiplier": 2}},
            "item": {"wildcard": True},
        },
        "expansion_rules": {"x": template(generator, []), "y": template(generator, ["x"])},
        "intents": {name: {"data": [block(generator, "xy") for _ in range(2)]} for name in "CAB"},
    }


@pytest.mark.parametrize("seed", range(10))
def test_random_templates_match_as_in_hassil(seed):
    generator, file = random.Random(seed), Path("random.yaml")
    file.write_text(yaml.safe_dump(random_intents(generator), sort_keys=False))
    names = [("lamp", "light"), ("red lamp", "fan"), ("red lamp", "light"), ("door", "lock")]
    lists = {
        "name": [{"in": name, "out": [name, d], "context": {"domain": d}} for name, d in names],
        "area": ["hall", "the hall", "red"],
    }
    ours, theirs = matchers(file, lists)
    for _ in range(150):
        words = sampled_sentence(theirs, generator, ["milk", "red wine", "up to go"]).split(" ")
        if generator.random() < 0.3:
            words.insert(generator.randint(0, len(words)), generator.choice([*WORDS, "please"]))
        text = " ".join(words)
        # Where a template starts or ends with a wildcard, hassil skips no word inside it.
        if (expected := theirs.meaning(text)) or "please" not in text:
            assert ours.parse(text).meaning == expected, text
