"""What is found in a document, where, and what fixing it gives."""

import html
import re
from random import Random

import pytest
from markdown_it import MarkdownIt

from cdpc.errors import InputError
from cdpc.tools.linting.edits import applied
from cdpc.tools.linting.linter import lint
from cdpc.tools.linting.markdown import Markdown
from cdpc.tools.linting.passages import CODE, Document

SAVINGS = {
    "plain": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: f"\ufeff{text}",
}


@pytest.fixture(params=SAVINGS)
def saved(request):
    return SAVINGS[request.param]


def edits(parser, text, input_format="markdown"):
    return [finding.edit for finding in lint(Document("a", text), input_format, parser)]


@pytest.mark.parametrize(
    "marked",
    [
        "The dogs «is» here.",
        "😀 The **dogs** *«is»* here.",
        "The ***dogs «is»*** * here _ and ~ [there.",
        "The dogs  \n   «is» here, is it?",
        "The dogs\\\n«is» here.",
        "Is &amp; is \\* &#x1F600; the dogs&nbsp;«is» here.",
        'The [dogs](http://a.b/dogs_is "dogs is") [«is»][r] here.\n\n[r]: /dogs "dogs is"',
        "is\n\n> is\n> > The dogs\n> «is» here.",
        "1. is\n\n\t- The\tdogs\n\t  «is» here.\n- [x] dogs «is»",
        "## dogs «is» ##\n\ndogs\n«is»\n===",
        "| is | dogs «is» |\n|---|---|\n| is \\| is | `a\\|b` a \\| dogs «is» |\n| dogs | is |",
        "---\ntitle: dogs is\n---\nThe dogs[^1] «is» here.\n\n[^1]: The dogs «is» here.",
        "The `dogs is` dogs <b>«is»</b> <!-- dogs is --> ![dogs is](x) here.",
        "The dogs ~~was~~ «is» here, and ~~~dogs is~~ there.",
        "<div>dogs is</div>\n\n```\ndogs is\n```\n\n    dogs is\n\ndogs «is»",
        "<code>dogs is</code> <a title='dogs is'>$dogs is$ {{ dogs is }}</a> <http://the/the>",
        "`a` are here, www.a.b are here, and so are `b` `c`.",
        "+++\na = 'dogs is'\n+++\n# The dogs\nis here\n\n- dogs\n- is",
        "dogs is <!-- cdpc-disable-line -->\ndogs «is» <!-- cdpc-disable-line doubled-word -->",
        "<!-- cdpc-disable-next-line -->\n\ndogs is\ndogs «is»",
        "dogs «is»\n\n<!-- cdpc-disable -->\ndogs is\n\n<!-- cdpc-enable agreement -->\ndogs «is»",
        "`<!-- cdpc-disable -->`\n\n```\n<!-- cdpc-disable -->\n```\ndogs «is»",
    ],
)
def test_markdown(parser, saved, marked):
    check_marked(parser, saved(marked), "markdown")


@pytest.mark.parametrize(
    "marked",
    [
        "    The dogs\n«is» here.\n \nThe dogs\n\nis here",
        "- dogs\n- is\n1. dogs\n   «is»",
        "dogs is <!-- cdpc-disable-line -->\n😀 dogs «is»",
    ],
)
def test_plain_text(parser, saved, marked):
    check_marked(parser, saved(marked), "text")


def check_marked(parser, marked, input_format):
    starts = [found.start() - 2 * n for n, found in enumerate(re.finditer("«", marked))]
    found = edits(parser, re.sub("[«»]", "", marked), input_format)
    assert found == [(start, start + 2, "are") for start in starts]


@pytest.mark.parametrize(
    ("text", "fixed"),
    [
        ("See the the dog.", "See the dog."),
        ("See the the the dog.", "See the dog."),
        ("Go now now.", "Go now."),
        ("> See the the\n> dog.", "> See the\n> dog."),
        ("> See the\n> the dog.", "> See the\n> dog."),
        ("> See the\n> the\n> dog.", "> See the\n> dog."),
        ("See the **the** dog.", "See **the** dog."),
        ("See the [the dog](a).", "See the [dog](a)."),
        ("See the the `dog`.", "See the `dog`."),
        ("I want **go**.", "I want to **go**."),
        ("I *want*.", "I *want it*."),
        ("I **have**\nshould left.", "I **should**\nhave left."),
        ("I’m sure its raining.", "I’m sure it’s raining."),
        ("See it&rsquo;s tail.", "See its tail."),
        ("So they's here.", "So they are here."),
        ("The dog are here.", None),
        ("See *the* **the** dog.", None),
        ("See **it**’s tail.", None),
        ("um 1. This would be a list.", None),
        ("[dogs is] and dogs is\n\n[dogs is]: /a", "[dogs is] and dogs are\n\n[dogs is]: /a"),
    ],
)
def test_fixes_keep_spacing_and_markup(parser, saved, text, fixed):
    found = edits(parser, saved(text))
    assert found and applied(saved(text), found) == saved(fixed or text)


def test_a_title_or_a_line_can_end_a_sentence(parser):
    assert edits(parser, "dogs\nis", "text") and not edits(parser, "dogs\nis", "lines")


@pytest.mark.parametrize("comment", ["cdpc-disable agremeent", "cdpc-off"])
def test_a_mistaken_comment_is_an_error(parser, comment):
    with pytest.raises(InputError, match=r"a:3: .*(agreement|cdpc-disable)"):
        edits(parser, f"Text.\n\n<!-- {comment} -->")


PARTS = [*"*_`[]|\\!#>-\n\t ", "**", "](u)", "\n\n", "\r\n", "&amp;", "1. ", "  ", "\n|-|-|\n", "é"]


def test_the_prose_is_that_of_the_rendered_page_and_is_where_it_is_said_to_be():
    random = Random(0)
    renderer = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table")
    for _ in range(500):
        parts = random.choices([*PARTS, *["word"] * 8], k=random.randrange(60))
        text = "a\n\n" + "".join(f"w{n}z" if p == "word" else p for n, p in enumerate(parts))
        page = renderer.render(text)
        shown = html.unescape(re.sub(r"(?s)<code.*?</code>|<[^>]*>", "", page))
        words = []
        for passage in Markdown(Document("a", text)).read().passages:
            for word in re.finditer(r"w\d+z", passage.text.replace(CODE, "..")):
                assert text[slice(*passage.span(*word.span()))] == word[0]
                words.append(word[0])
        assert words == re.findall(r"w\d+z", shown) or "[!" in text


def test_a_word_beside_code_or_at_the_start_of_a_cell_is_not_judged(parser):
    assert edits(parser, "its raining") and edits(parser, "|a|\n|-|\n|so its raining|")
    assert not edits(parser, "`so` its raining") and not edits(parser, "|a|\n|-|\n|its raining|")
