"""Finding texts that are copies of each other, in time that is linear in the corpus.

Each text gets a MinHash sketch of its trigrams of words, by one permutation. Texts that agree in a
band of the sketch are candidates, and are then compared in full. A changed word spoils three
trigrams, so a copy with a tenth of its words changed still shares seven tenths.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np

from extsum.jit import kernel

BINS = 64  # of a sketch, in bands of two
EMPTY = 2**32 - 1
SHARED = 0.6  # of the trigrams of the shorter text, for a near copy
SHARED_OF_LONGER = 0.3
# Two stories with one long footer differ in whole passages, and a copy only here and there.
PASSAGE, MOST_IN_PASSAGES = 10, 0.2  # trigrams in a row, and their share of the shorter text
FEWEST_TRIGRAMS = 12  # shorter texts must have the same words
AGREEING_BINS = 0.2  # of those in use, for a pair to be compared in full
# What this share of the texts holds is a template or a footer, and makes no copy.
COMMON, FEWEST_COMMON, MOST_HOLDERS = 0.25, 5, 200


@kernel
def _mix(value: np.uint64) -> np.uint64:
    value = (value ^ (value >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return value ^ (value >> np.uint64(31))


@kernel
def _word_hashes(text: np.ndarray) -> np.ndarray:
    """The text is UTF-8 in lower case. A Chinese or Japanese character counts as a word."""
    hashes = np.empty(len(text) // 2 + 2, np.uint64)
    count, word, place = 0, np.uint64(0), 0
    while place < len(text):
        byte = text[place]
        size = 1 if byte < 0x80 else 2 if byte < 0xE0 else 3 if byte < 0xF0 else 4
        # The characters that begin with C2, E2, E3 80 and EF are mostly punctuation and signs.
        is_sign = byte in (0xC2, 0xE2, 0xEF) or (byte == 0xE3 and text[place + 1] == 0x80)
        is_letter = 97 <= byte <= 122 or 48 <= byte <= 57 or (byte > 0x7F and not is_sign)
        if is_letter:
            for part in range(place, min(place + size, len(text))):
                word = word * np.uint64(1099511628211) + np.uint64(text[part])
        place += size
        if word and (not is_letter or 0xE3 <= byte <= 0xE9 or place >= len(text)):
            hashes[count], count, word = word, count + 1, np.uint64(0)
    return hashes[:count]


@kernel
def ngram_hashes(words: np.ndarray, order: int) -> np.ndarray:
    hashes = np.zeros(max(len(words) - order + 1, 0), np.uint64)
    for start in range(len(hashes)):
        value = np.uint64(0)
        for place in range(start, start + order):
            value = value * np.uint64(0x9E3779B97F4A7C15) + _mix(words[place])
        hashes[start] = _mix(value)
    return hashes


@kernel
def _sketch(words: np.ndarray) -> np.ndarray:
    """The last two values are a hash of all the words."""
    least = np.full(BINS + 2, EMPTY, np.uint32)
    for value in ngram_hashes(words, 3):
        place = np.int64(value % np.uint64(BINS))
        least[place] = min(least[place], np.uint32(value >> np.uint64(33)))
    whole = ngram_hashes(words, len(words))[0]
    least[BINS], least[BINS + 1] = np.uint32(whole >> np.uint64(32)), np.uint32(whole)
    return least


def word_hashes(text: str) -> np.ndarray:
    """Letter case, punctuation and spacing do not count."""
    return _word_hashes(np.frombuffer(text.lower().encode(errors="replace"), np.uint8))


def sketch(text: str) -> bytes:
    return _sketch(word_hashes(text)).tobytes()


class Copies:
    def __init__(self, sketches: Sequence[bytes], text_of: Callable[[int], str]) -> None:
        table = np.frombuffer(b"".join(sketches), np.uint32).reshape(len(sketches), BINS + 2)
        wholes = table[:, BINS].astype(np.uint64) << np.uint64(32) | table[:, BINS + 1]
        _, firsts, same = np.unique(wholes, return_index=True, return_inverse=True)
        self._first_equal, self._distinct = firsts[same], np.sort(firsts)
        self._table, self._text_of = table[self._distinct, :BINS], text_of

    def originals(self) -> list[int]:
        """Return for each text the first that it is a copy of, directly or not, or else itself."""
        earlier = self._first_equal.tolist()

        def original(number: int) -> int:
            while earlier[number] != number:
                earlier[number] = earlier[earlier[number]]  # shortens later walks
                number = earlier[number]
            return number

        for pair in self._candidates():
            first, second = sorted(map(original, pair))
            if first != second and self._is_near_copy(*pair):
                earlier[second] = first
        return list(map(original, range(len(earlier))))

    def _candidates(self) -> Iterator[list[int]]:
        table, found = self._table, [np.empty((0, 2), np.int64)]
        most = min(max(FEWEST_COMMON, COMMON * len(table)), MOST_HOLDERS)
        for column in table.T:
            values, counts = np.unique(column, return_counts=True)
            column[np.isin(column, values[counts >= most])] = EMPTY
        for first in range(0, BINS, 2):
            keys = table[:, first].astype(np.uint64) << np.uint64(32) | table[:, first + 1]
            order = np.argsort(keys, kind="stable")
            keys = keys[order]
            # Neighbours are enough, as a group of copies needs only to be connected.
            places = np.flatnonzero((keys[1:] == keys[:-1]) & (keys[1:] != 2**64 - 1))
            left, right = table[order[places]], table[order[places + 1]]
            used = (left != EMPTY) | (right != EMPTY)
            places = places[((left == right) & used).sum(1) >= AGREEING_BINS * used.sum(1)]
            found.append(np.stack([order[places], order[places + 1]], 1))
        yield from self._distinct[np.unique(np.concatenate(found), axis=0)].tolist()

    def _trigrams(self, number: int) -> np.ndarray:
        return ngram_hashes(word_hashes(self._text_of(number)), 3)

    @cached_property
    def _common(self) -> np.ndarray:
        sample = self._distinct[:: -(-len(self._distinct) // MOST_HOLDERS)]
        held = np.concatenate([np.unique(self._trigrams(number)) for number in sample])
        values, counts = np.unique(held, return_counts=True)
        return values[counts >= max(FEWEST_COMMON, COMMON * len(sample))]

    def _is_near_copy(self, first: int, second: int) -> bool:
        sides = (
            side[~np.isin(side, self._common)] for side in map(self._trigrams, (first, second))
        )
        shorter, longer = sorted(sides, key=len)
        shared = np.flatnonzero(np.isin(shorter, longer))
        gaps = np.diff(shared, prepend=-1, append=len(shorter)) - 1
        fewest = max(FEWEST_TRIGRAMS, SHARED * len(shorter), SHARED_OF_LONGER * len(longer))
        most_in_passages = max(MOST_IN_PASSAGES * len(shorter), 2 * PASSAGE)
        return len(shared) >= fewest and gaps[gaps >= PASSAGE].sum() <= most_in_passages
