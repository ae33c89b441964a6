import random

import pytest

from extsum.corpora.copies import Copies, sketch, word_hashes
from extsum.corpora.suspects import holds_reference


def originals(texts):
    return Copies(list(map(sketch, texts)), texts.__getitem__).originals()


def made_up(rng, words=300):
    return [f"w{int(rng.paretovariate(0.3)) % 50_000}" for _ in range(words)]


def with_changes(words, rng, share=0.1):
    changed = set(rng.sample(range(len(words)), int(share * len(words))))
    return [f"x{rng.random()}".replace(".", "") if i in changed else w for i, w in enumerate(words)]


@pytest.mark.parametrize(
    "copy",
    [
        lambda text: text.upper(),
        lambda text: text.replace('"', "“").replace("'", "’"),
        lambda text: text.replace(",", " ,").replace(" ", "\xa0"),
        lambda text: f"Updated at noon by the news desk. {text}",
        lambda text: text[: int(0.8 * len(text))],
    ],
)
def test_a_copy_is_found_however_it_was_saved(copy):
    rng = random.Random(0)
    texts = [f"""Lee's café, "{" ".join(made_up(rng, 80))}".""" for _ in range(20)]
    assert originals([*texts, copy(texts[7])]) == [*range(20), 7]


@pytest.mark.parametrize("words", [60, 300, 3000])
def test_copies_with_a_tenth_of_their_words_changed(words):
    rng = random.Random(words)
    texts = [made_up(rng, words) for _ in range(100)]
    texts += [with_changes(text, rng) for text in texts]
    assert originals(list(map(" ".join, texts))) == [*range(100)] * 2


def test_a_template_or_a_shared_half_makes_no_copy():
    rng = random.Random(0)
    footer, half = made_up(rng, 200), made_up(rng, 100)
    texts = [made_up(rng, 30) + footer for _ in range(12)] + [
        half + made_up(rng, 100) for _ in range(2)
    ]
    assert originals(list(map(" ".join, texts))) == list(range(14))


def test_nor_does_a_long_footer_that_few_texts_have():
    rng = random.Random(0)
    footer = made_up(rng, 150)
    texts = [made_up(rng, 60) + footer * (number < 3) for number in range(40)]
    assert originals(list(map(" ".join, texts))) == list(range(40))


def test_short_texts_must_have_the_same_words():
    assert originals(["Text one.", "Text two.", "text, ONE", "北京下雨", "北京 下雨。"]) == [
        0,
        1,
        0,
        3,
        3,
    ]


def test_a_text_holds_its_reference_without_headings_and_some_sentences_but_not_in_pieces():
    rng = random.Random(0)
    sentences, body = [" ".join(made_up(rng, 25)) for _ in range(10)], " ".join(made_up(rng, 300))
    abstract = [
        f"Methods: {one}" if number % 3 == 0 else one for number, one in enumerate(sentences)
    ]
    assert holds_reference(word_hashes(" ".join([*sentences[:4], *sentences[6:9], body])), abstract)
    assert not holds_reference(word_hashes(f" {body} ".join(sentences)), abstract)
