"""hassil itself, with cdpc's interface, and random sentences from its templates."""

import re

from attrs import field, frozen
from hassil import Intents, recognize_best
from hassil import expression as parts
from hassil.intents import RangeSlotList, TextSlotList, WildcardSlotList
from hassil.numbers import get_rbnf_engine

FREE_TEXTS = ["apples", "Blue Monday", "two green teas", "Kind of Blue"]


@frozen
class Peer:
    intents: Intents
    lists: dict = field(factory=dict)
    context: dict | None = None

    def with_lists(self, lists, context=None):
        built = {
            name: TextSlotList.from_tuples(map(_as_tuple, entries), name=name)
            for name, entries in lists.items()
        }
        return Peer(self.intents, built, context)

    def meaning(self, text):
        result = recognize_best(
            text, self.intents, self.lists, intent_context=self.context, best_slot_name="name"
        )
        if result is None:
            return None
        slots = {name: _value(entity) for name, entity in result.entities.items()}
        return {"intent": result.intent.name, "slots": slots}


def _value(entity):
    """hassil may leave two spaces where it took a skip word out of free text."""
    return " ".join(entity.value.split()) if entity.is_wildcard else entity.value


def _as_tuple(entry):
    if isinstance(entry, str):
        return entry, entry
    return entry["in"], entry.get("out"), entry.get("context")


def sampled_sentence(peer, random, free_texts=FREE_TEXTS):
    """A sentence of a random template, with names that its context allows, if there are any."""
    intents = peer.intents
    blocks = [block for intent in intents.intents.values() for block in intent.data]
    (block,) = random.choices(blocks, [len(block.sentences) for block in blocks])
    rules = intents.expansion_rules | block.expansion_rules
    lists = intents.slot_lists | peer.lists | block.slot_lists

    def text(part):
        if isinstance(part, parts.TextChunk):
            return part.text
        if isinstance(part, parts.RuleReference):
            return text(rules[part.rule_name].expression)
        if isinstance(part, parts.ListReference):
            inline = part.get_inline_range()
            return filled(RangeSlotList(None, *inline) if inline else lists[part.list_name])
        if isinstance(part, parts.Alternative):
            return text(random.choice(part.items))
        in_any_order = isinstance(part, parts.Permutation)
        items = random.sample(part.items, len(part.items)) if in_any_order else part.items
        return "".join(map(text, items))

    def filled(slot_list):
        if isinstance(slot_list, WildcardSlotList):
            return random.choice(free_texts)
        if isinstance(slot_list, TextSlotList):
            domains = block.requires_context.get("domain") or ()
            allowed = [
                v for v in slot_list.values if (v.context or {}).get("domain", "?") in domains
            ]
            return text(random.choice(allowed or slot_list.values).text_in)
        number = random.choice(list(slot_list.get_numbers()))
        if random.random() < 0.5:
            return str(number)
        engine = get_rbnf_engine(slot_list.words_language or intents.language)
        spellings = list(engine.format_number(number).text_by_ruleset.values())
        return random.choice(spellings).replace(" ", "\xa0")  # so that nothing is put inside it

    return re.sub(" +", " ", text(random.choice(block.sentences).expression)).strip()
