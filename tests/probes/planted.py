"""Summarisers whose truth is known. Each takes a document's sentences."""

import random
from itertools import accumulate

from extsum.io.hashing import stable_hash
from tests.probes.made_up import by_content

HEADING = "Conclusions."


def draw(*parts):
    """A number from 0 to 1 that depends on its parts alone."""
    return stable_hash(*parts) % 10**6 / 10**6


def lead(sentences):
    return [0, 1, 2]


def by_content_among(sentences, slots, count=3):
    return [slots[place] for place in by_content([sentences[slot] for slot in slots], count)]


def by_chance(sentences, slots=None, count=3):
    slots = slots or range(len(sentences))
    return random.Random(stable_hash("chance", *sentences)).sample(slots, min(count, len(slots)))


def mixture(share, first=lead, second=by_content):
    """`first` answers that share of the inputs."""
    return lambda sentences: (first if draw(*sentences) < share else second)(sentences)


def mixture_by_document(share, first=lead, second=by_content):
    """`first` answers that share of the documents, in whatever order they come."""
    return lambda sentences: (first if draw(*sorted(sentences)) < share else second)(sentences)


def at_slots(slots):
    return lambda sentences: [slot for slot in slots(len(sentences)) if slot < len(sentences)]


def by_content_where(is_read):
    """`is_read` gets a slot's place in the text, from 0 to 1."""

    def system(sentences):
        places = ((slot, (slot + 0.5) / len(sentences)) for slot in range(len(sentences)))
        return by_content_among(sentences, [slot for slot, place in places if is_read(place)])

    return system


def fixed_and_by_content(fixed, count):
    def system(sentences):
        taken = [slot % len(sentences) for slot in fixed]
        others = [slot for slot in range(len(sentences)) if slot not in taken]
        return taken + by_content_among(sentences, others, count)

    return system


def limited(system, limit, length=lambda sentence: len(sentence.split())):
    def within(sentences):
        count = sum(end <= limit for end in accumulate(map(length, sentences)))
        return system(sentences[: max(count, 1)])

    return within


def beside(find, steps):
    """Pick the sentences so many slots from the one that `find` gives."""

    def system(sentences):
        start = find(sentences)
        return list(dict.fromkeys((start + step) % len(sentences) for step in steps))

    return system


def heading(sentences):
    return sentences.index(HEADING)


def best(sentences):
    return by_content(sentences, 1)[0]


def sampler(agreement):
    """It draws three of its best sentences, from so many that two answers agree so far."""
    rng = random.Random(0)

    def system(sentences):
        chance = 3 / len(sentences)
        count = max(round(3 / (chance + agreement * (1 - chance))), 3)
        return rng.sample(by_content(sentences, count), min(3, len(sentences)))

    return system


def written(system, before="", after="", change=str):
    """It answers in text, a sentence on each line."""

    def write(sentences):
        lines = [change(sentences[slot]) for slot in system(sentences)]
        return "\n".join(filter(None, [before, *lines, after]))

    return write


def fused(system, words=None):
    def write(sentences):
        parts = (" ".join(sentences[slot].split()[:words]) for slot in system(sentences))
        return [", and ".join(part.rstrip(". ") for part in parts) + "."]

    return write


def in_script(first_letter):
    """Return a function that spells a text in the alphabet that starts at `first_letter`."""
    latin = "abcdefghijklmnopqrstuvwxyz"
    table = str.maketrans(latin, "".join(chr(ord(first_letter) + n) for n in range(len(latin))))
    return lambda text: text.lower().translate(table)


def failing(system, share):
    """It answers nothing for that share of the documents."""
    return mixture_by_document(share, lambda sentences: "", system)
