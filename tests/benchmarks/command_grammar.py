"""Command grammars of any size: a packet for each state, and mostly a rule for each word."""

from random import Random

RULES_PER_PACKET = 25_000 / 8_000
LONGEST = 8
HEAD = """clause COMMAND
phrase AMOUNT
tag WORD, NUMBER, UNIT
word "percent", "degrees" = UNIT
guess "[0-9]*" = NUMBER
start state0
packet amounts {
  rule amount { [NUMBER] [UNIT] => create AMOUNT; attach 1st; attach 1st; drop }
}
"""


def command_grammar(rules, seed=0):
    """The grammar's text, and an endless supply of its sentences."""
    random = Random(seed)
    words = [f"w{number}" for number in range(max(rules // 5, 20))]
    states = max(round(rules / RULES_PER_PACKET), LONGEST + 1)
    layers = [[0], *(list(range(1 + depth, states, LONGEST)) for depth in range(LONGEST))]
    depths = {state: depth for depth, layer in enumerate(layers) for state in layer}
    moves = {state: {} for state in range(states)}

    def connect(state, target):
        word = None if state and random.random() < 0.05 else random.choice(words)
        is_new = word not in moves[state]
        moves[state].setdefault(word, target)
        return is_new

    for state in range(1, states):
        while not connect(random.choice(layers[depths[state] - 1]), state):
            pass
    ends = {
        s for s in range(1, states) if not moves[s] or (depths[s] > 2 and random.random() < 0.2)
    }
    count = states + len(ends)
    while count < rules:
        state = random.randrange(states)
        if depths[state] < LONGEST:
            count += connect(state, random.choice(layers[depths[state] + 1]))
    listed = "".join(f'word "{word}" = WORD\n' for word in words)
    packets = "".join(_packet(state, moves[state], state in ends) for state in moves)
    return HEAD + listed + packets, _sentences(moves, ends, random)


def _packet(state, moves, may_end):
    lines = [f"packet state{state} {{"] + ["  use amounts"] * (None in moves)
    opening = "" if state else "create COMMAND; "
    for number, (word, target) in enumerate(moves.items()):
        cell = "AMOUNT" if word is None else f'"{word}"'
        actions = f"{opening}attach 1st; switch to state{target}"
        lines.append(f"  rule move{state}-{number} {{ [{cell}] => {actions} }}")
    lines += [f"  rule end{state} {{ [empty] => finish }}"] * may_end
    return "\n".join([*lines, "}\n"])


def _sentences(moves, ends, random):
    choices = {state: list(found.items()) for state, found in moves.items()}
    while True:
        state, tokens = 0, []
        while choices[state] and not (state in ends and random.random() < 0.5):
            word, state = random.choice(choices[state])
            tokens += [str(random.randrange(100)), "percent"] if word is None else [word]
        yield tokens
