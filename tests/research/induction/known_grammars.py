"""Small PCFGs whose brackets induction should recover, and samples of their trees."""

import random

from cdpc.earley.reading import grammar_from_text
from cdpc.trees.tree import Tree

LONGEST = 20

WORDS = {
    "Det": "the a every",
    "N": "dog cat man park hill bone idea girl",
    "Name": "kim lee sam",
    "Adj": "big old red",
    "V": "saw liked chased found",
    "Vi": "slept ran",
    "Vs": "said thinks",
    "Aux": "will may",
    "Adv": "often quickly",
    "P": "in with near",
    "C": "that",
    "Who": "who",
    "And": "and or",
    "Nom": "ga",
    "Acc": "o",
    "Gen": "no",
}

GRAMMARS = {
    "head-first": """
        S -> NP VP [1]
        NP -> Det N [.5] | Det Nb [.2] | Name [.15] | NP PP [.15]
        Nb -> Adj N [.8] | Adj Nb [.2]
        VP -> V NP [.55] | Vi [.15] | VP PP [.15] | Vs SBAR [.15]
        SBAR -> C S [1]
        PP -> P NP [1]
    """,
    "head-last": """
        S -> NP VP [1]
        NP -> N Det [.55] | Name [.2] | PP NP [.25]
        VP -> NP V [.6] | Vi [.2] | PP VP [.2]
        PP -> NP P [1]
    """,
    "centre-embedded": """
        S -> NP VP [1]
        NP -> Det N [.6] | Name [.15] | NP RC [.25]
        RC -> C VP [1]
        VP -> NP V [.7] | Vi Adv [.3]
    """,
    "relative-clauses": """
        S -> NP VP [.85] | PP S [.15]
        NP -> Det Nb [.75] | Name [.25]
        Nb -> N [.6] | Adj Nb [.2] | N RC [.1] | N PP [.1]
        RC -> Who VP [1]
        VP -> Vb [.7] | Aux Vb [.3]
        Vb -> V NP [.6] | Vi [.25] | Vi Adv [.15]
        PP -> P NP [1]
    """,
    "verb-first": """
        S -> VP NP [.8] | S Conj [.2]
        Conj -> And S [1]
        VP -> V NP [.6] | Vi [.25] | Adv VP [.15]
        NP -> Det Nb [.7] | Name [.3]
        Nb -> N [.6] | Nb Adj [.25] | Nb PP [.15]
        PP -> P NP [1]
    """,
    # Each of these two has a rival of about its size, with the same sentences and other brackets.
    "prepositional-verbs": """
        S -> NP VP [1]
        NP -> Det N [.7] | Name [.3]
        VP -> V NP [.6] | Vi PP [.4]
        PP -> P NP [1]
    """,
    "case-markers": """
        S -> Subject VP [1]
        Subject -> NP Nom [1]
        Object -> NP Acc [1]
        Owner -> NP Gen [1]
        SBAR -> S C [1]
        NP -> N [.5] | Adj N [.25] | Owner N [.25]
        VP -> Object V [.6] | Vi [.2] | SBAR Vs [.2]
    """,
}


def sample(name, size, seed):
    rules = grammar_from_text(GRAMMARS[name], ".pcfg").rules
    chance = random.Random(seed)

    def grow(symbol):
        if symbol in WORDS:
            return Tree(symbol, [chance.choice(WORDS[symbol].split())])
        choices = [rule for rule in rules if rule.lhs == symbol]
        (rule,) = chance.choices(choices, [rule.weight for rule in choices])
        return Tree(symbol, map(grow, rule.rhs))

    trees = []
    while len(trees) < size:
        if len((tree := grow("S")).words()) <= LONGEST:
            trees.append(tree)
    return trees
