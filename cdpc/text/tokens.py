"""Penn-style tokens of a chunk: a run of characters with no white space in it.

Each pattern is bounded, or consumes what it scans, so the time is linear on any input. None is
possessive or atomic: Python before 3.11.5 matches those wrongly.
"""

from __future__ import annotations

import re
from collections.abc import Iterable

from cdpc.text.abbreviations import LEADING, TITLES, TRAILING

OTHER_STOPS = "。？！\u0964\u0965\u061f\u06d4\u0589\u1362"
"""These end a sentence in East Asian, Indic, Arabic, Armenian and Ethiopic scripts."""
STOPS = ".?!" + OTHER_STOPS

_SYMBOLS = (
    rf"{OTHER_STOPS}\u060c\u061b\u1363"
    r"!-/:-@\[-`{-~¡-©«¬®-±´¶-¸»¿×÷\u2010-\u2027\u2030-\u205e\u20a0-\u20cf\u2122"
    r"\u2190-\u2bff\u3001-\u3004\u3008-\u3020，：；（）\U0001f000-\U0001faff"
)
# All that is not punctuation makes up words: `\w` would cut them at combining marks.
_LETTER = f"[^{_SYMBOLS}]"
_JOINER = r"""
      [-‐‑'’/&@] | _+
    | (?<=\d) (?: , (?=\d{2,3}(?!\d)) | : (?=\d) )
    | \. (?! (?<=[a-z]{2}\.) [A-Z][a-z] )       # example.com and 3.5, but not end.Next
"""
_CLOCK = r"\d{1,2} (?:[:.]\d\d)? (?= (?i: [ap]\.?m ) \b )"
_ABBREVIATIONS = LEADING | TITLES | TRAILING
_ABBREVIATION = "|".join(re.escape(word) for word in sorted(_ABBREVIATIONS))
_LONGEST = max(map(len, _ABBREVIATIONS))
_EMOTICON = rf"(?: [:;]-?(?:\)+(?!\))|\(+(?!\()|[DPp]) | =\) | <3 | \^_*\^ ) (?!{_LETTER})"
_EMOJI_TAIL = r"(?: [\ufe0f\U0001f3fb-\U0001f3ff] | \u200d. )*"

_TOKEN = re.compile(
    rf"""
      (?i: (?:https?|ftp|file):// | www\. | mailto: )
        (?: [.,;:!?'’*]* (?: [^.,;:!?'’*<>"“”()\[\]]+ | \([^()]{{0,80}}\) ) )+
    | \w [\w.+-]{{0,63}} @ \w[\w-]* (?: \.\w[\w-]* )*
    | -[LR][RSC]B- | `` | '' | ‘‘ | ’’
    | {_EMOTICON}
    | {_CLOCK}
    | (?= \w{{1,{_LONGEST}}} \. )                    # spares most words the long list
      (?: (?:[A-Za-z]\.){{2,8}} | (?!Al\.) (?i:{_ABBREVIATION})\. ) (?! \.\.(?!\.) | -?{_LETTER} )
    | (?: [A-Z]{{1,3}}\$ | [A-Z]\+\+ | [CF]\# | [wb]/ ) (?![^\W\d])
    | ['’] (?i: s|m|d|re|ve|ll|n|t|em|til|cause|\d\ds? ) (?!['’]|{_LETTER}) | ['’]n['’]
    | ['’] (?i: t (?= (?:is|was) (?:n['’]t)? (?!{_LETTER}) ) )
    | (?P<word>
        (?: (?<![^(\[$]) (?: [-+−]?\.(?=\d) | [-+−](?=\d) | [@\#](?=[^\W\d]) ) )?
        (?: (?:[A-Za-z]\.){{2,8}} - )?
        {_LETTER}+ (?: (?: {_JOINER} | (?<=\.[A-Z])\.- ) {_LETTER}+ )* )
    | [.?!]+
    | -+ | \*+ | =+ | _+ | ~+ | \++ | <+ | >+ | \#+ | \$+ | /+
    | . {_EMOJI_TAIL}
    """,
    re.VERBOSE | re.DOTALL,
)
_CLITICS = re.compile(r"(?i)(?<=[^'’])(?:n['’]t|['’](?:s|m|d|re|ve|ll|(?<=(?:er|re|se|ss).)n))$")
_MAX_CLITICS = 3  # shouldn't've

EMOTICON = re.compile(_EMOTICON, re.VERBOSE)

_FUSED = "can-not gon-na got-ta wan-na gim-me lem-me wha-dd-ya wha-t-cha d'-ye d’-ye"
FUSED_WORDS = {word.replace("-", ""): word.split("-") for word in _FUSED.split()}
"""The words that the Penn Treebank cuts up, with their parts."""


def split_chunk(chunk: str) -> list[str]:
    """Tokens that join up to exactly `chunk`."""
    word, mark = chunk[:-1], chunk[-1:]
    if mark in ",.?!" and word.isalpha() and word.lower() not in _ABBREVIATIONS:
        return [*split_word(word), mark]  # the commonest case, made quick
    tokens: list[str] = []
    for match in _TOKEN.finditer(chunk):
        if match["word"]:
            tokens += split_word(match[0])
        else:
            tokens.append(match[0])
    return tokens


def spans_of(pieces: Iterable[str]) -> list[tuple[int, int]]:
    """Where each piece lies in their concatenation."""
    end = 0
    return [(end, end := end + len(piece)) for piece in pieces]


def split_word(word: str) -> list[str]:
    """The word, or its parts if it has clitics or is fused."""
    if parts := FUSED_WORDS.get(word.lower()):
        return [word[start:end] for start, end in spans_of(parts)]
    if word.isalpha():
        return [word]
    clitics: list[str] = []
    while len(clitics) < _MAX_CLITICS and (match := _CLITICS.search(word, max(0, len(word) - 3))):
        clitics.insert(0, match[0])
        word = word[: match.start()]
    return [word, *clitics]
