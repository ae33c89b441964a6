"""ROUGE-1.5.5's stemmer: WordNet's irregular forms, then Porter (1980) with its own step 4.

No library has this variant: NLTK's Porter stemmer differs on about 4% of word types.
"""

from string import ascii_lowercase, digits

from extsum.metrics.lexicon import irregular_forms

SHORTEST_STEMMED = 4


class Rules:
    def __init__(self, replacements: dict[str, str]) -> None:
        self.replacements, self.suffixes = replacements, tuple(replacements)
        self.by_ending: dict[str, list[str]] = {}  # the suffixes, by their last two letters
        for suffix in replacements:
            self.by_ending.setdefault(suffix[-2:], []).append(suffix)


# fmt: off
STEP_2 = Rules({
    "ational": "ate", "ization": "ize", "iveness": "ive", "fulness": "ful", "ousness": "ous",
    "tional": "tion", "biliti": "ble", "entli": "ent", "ousli": "ous", "ation": "ate",
    "alism": "al", "aliti": "al", "iviti": "ive", "enci": "ence", "anci": "ance", "izer": "ize",
    "alli": "al", "ator": "ate", "logi": "log", "bli": "ble", "eli": "e",
})
STEP_3 = Rules({
    "icate": "ic", "ative": "", "alize": "al", "iciti": "ic", "ical": "ic", "ness": "", "ful": "",
})
STEP_4 = Rules(dict.fromkeys([
    "ement", "ance", "ence", "able", "ible", "ant", "ism", "ate", "iti", "ous", "ive", "ize",
    "al", "er", "ic", "ou",
], ""))
# fmt: on
MENT, ION, ENT = Rules({"ment": ""}), Rules({"ion": ""}), Rules({"ent": ""})
_LATER_SUFFIXES = (*STEP_2.suffixes, *STEP_3.suffixes, *STEP_4.suffixes, "ent", "ion")
_LATER_ENDINGS = {suffix[-2:] for suffix in _LATER_SUFFIXES}
_SHAPES = str.maketrans(
    {c: "v" if c in "aeiou" else "c" for c in ascii_lowercase + digits if c != "y"}
)


def stem(token: str) -> str:
    if len(token) < SHORTEST_STEMMED:
        return token
    if base := irregular_forms().get(token):
        return base
    word = _step_1(token) if token[-1] in "sdgy" else token
    # Most words can skip steps 2 to 4, and their last two letters usually show it.
    if word[-2:] not in _LATER_ENDINGS or not word.endswith(_LATER_SUFFIXES):
        return _step_5(word) if word[-1] in "el" else word
    word = _replace_suffix(word, STEP_2, measure_above=0)
    word = _replace_suffix(word, STEP_3, measure_above=0)
    return _step_5(_step_4(word))


def _shape(word: str) -> str:
    """Spell a word as consonants and vowels. A `y` is a vowel only after a consonant."""
    shape = word.translate(_SHAPES)
    while (y := shape.find("y")) >= 0:
        shape = shape.replace("y", "v" if y and shape[y - 1] == "c" else "c", 1)
    return shape


def _measure(word: str) -> int:
    return _shape(word).count("vc")


def _is_short(word: str) -> bool:
    shape = _shape(word)
    return shape.endswith("cvc") and shape.count("v") == 1 and word[-1] not in "wxy"


def _replace_suffix(word: str, rules: Rules, measure_above: int) -> str:
    """Apply the first rule that matches, which is the longest, or none if too little remains."""
    for suffix in rules.by_ending.get(word[-2:], ()):
        if word.endswith(suffix):
            rest = word.removesuffix(suffix)
            return rest + rules.replacements[suffix] if _measure(rest) > measure_above else word
    return word


def _step_1(word: str) -> str:
    if word.endswith(("sses", "ies")):
        word = word[:-2]
    elif not word.endswith("ss"):
        word = word.removesuffix("s")

    if word.endswith("eed"):
        word = word[:-1] if _measure(word[:-3]) > 0 else word
    elif word.endswith(("ed", "ing")):
        rest = word[:-2] if word.endswith("ed") else word[:-3]
        if "v" in _shape(rest):
            word = _restore_ending(rest)

    return word[:-1] + "i" if word.endswith("y") and "v" in _shape(word[:-1]) else word


def _restore_ending(word: str) -> str:
    if word.endswith(("at", "bl", "iz")):
        return word + "e"
    if word[-1] == word[-2:-1] and word[-1] not in "aeiouylsz":
        return word[:-1]
    return word + "e" if _is_short(word) else word


def _step_4(word: str) -> str:
    """Make three passes where Porter makes one, so that "agreement" becomes "agreem"."""
    word = _replace_suffix(word, STEP_4, measure_above=1)
    word = _replace_suffix(word, MENT, measure_above=1)
    last = ION if word.endswith(("sion", "tion")) else ENT
    return _replace_suffix(word, last, measure_above=1)


def _step_5(word: str) -> str:
    if word.endswith("e"):
        measure = _measure(word[:-1])
        if measure > 1 or (measure == 1 and not _is_short(word[:-1])):
            word = word[:-1]
    return word[:-1] if word.endswith("ll") and _measure(word) > 1 else word
