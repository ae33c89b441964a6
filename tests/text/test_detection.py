import pytest

import extsum
from benchmarks.peers import shared_rows
from extsum.metrics.inputs import BATCH
from extsum.text.languages.detection import IN_CONFIG, language_problems

FRENCH = "Le président a déclaré que la réforme serait adoptée avant l'été."
DUTCH = (
    "De minister heeft gisteren gezegd dat het kabinet niet van plan is om de wet te veranderen, "
    "maar dat er wel meer geld komt voor een onderzoek naar de gevolgen."
)
ENGLISH = "The minister said that the law would not change before the summer."


def problems(texts):
    return language_problems(range(len(texts)), IN_CONFIG, texts=[[text] for text in texts])


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (FRENCH, "fr"),
        (DUTCH, "nl"),
        ("Die Bären schlafen im Wald, weil es dort ruhig ist.", "de"),
        ("Это было очень давно, и никто уже не помнит почему.", "ru"),
        ("我们的猫在花园里睡觉了。", "zh"),
        ("ネコはにわでねむっているのだ。", "ja"),
        ("Bären", "CODE"),
        ("Il governo ha approvato la nuova legge di bilancio.", "it"),
        ("A seleção venceu o jogo no domingo à noite.", "CODE"),
    ],
)
def test_another_language_is_named(text, code):
    (problem,) = problems([text])
    assert f"`language: {code}`" in problem.remedy


@pytest.mark.parametrize(
    "text",
    [
        ENGLISH,
        "Beyoncé and José met Zoë at a café in São Paulo.",
        "Müller scores twice.",
        "Mbappé scores hat-trick",
        "Pelé dies aged 82",
        "José Mourinho sacked, Man United confirm",
        "Ángel Di María joins PSG",
        "IL-1β, TNF-α, IFN-γ",
        "TNF-α and β-catenin levels rose by 5 µg in the treated mice.",
        "Xi Jinping (习近平) arrived in Moscow (Москва) for the talks.",
        "word1 word2 word3 word4 word5 word6 word7 word8 word9",
        "",
    ],
)
def test_english_goes_on(text):
    assert not problems([text])


def test_short_texts_count_together():
    headlines = ["De regering wil de belasting verlagen.", "Het kabinet komt met een plan."]
    assert not problems(headlines[:1])
    assert "`language: nl`" in problems(headlines * 10)[0].remedy


def test_a_short_last_batch_decides_nothing():
    texts = [ENGLISH] * BATCH + [FRENCH]
    assert extsum.score(texts, texts).means["rouge1_f"] == 1


def test_a_corpus_stops_if_over_a_tenth_of_it_is_foreign(caplog):
    assert not problems([FRENCH] + [ENGLISH] * 19)
    assert "1 of the 20 texts" in caplog.text
    (problem,) = problems([ENGLISH] * 1500 + [FRENCH] * 500)
    assert "25 of the 100 texts" in problem.cause and "id 1500" in problem.cause


@pytest.mark.parametrize(
    "call",
    [
        lambda **options: extsum.score([FRENCH], [FRENCH], **options),
        lambda **options: extsum.score([ENGLISH], [FRENCH], verbatim=True, **options),
        lambda **options: extsum.label([[FRENCH, FRENCH]], [FRENCH], **options),
        lambda **options: extsum.probe("lead", [[FRENCH, "Il était là."]], **options),
        lambda **options: extsum.Summarizer("lead", tokenized=True, **options).summarize([FRENCH]),
    ],
)
def test_each_function_stops_unless_it_is_told(call):
    with pytest.raises(extsum.InputError, match='Give language="fr"'):
        call()
    assert call(language="en")


@pytest.mark.parametrize(
    ("name", "columns", "code"),
    [
        ("fr-orangesum", ["text", "summary"], "fr"),
        ("ja-wikinews", ["text", "summary"], "ja"),
        ("zh-vcsum", ["text", "summary"], "zh"),
        ("cnndm-test", ["article", "reference"], None),
        ("rouge-1.5.5-scores", ["summary"], None),
    ],
)
def test_real_corpora(shared_data, name, columns, code):
    rows = shared_rows(shared_data, name)
    for column in columns:
        found = problems([str(row[column]) for row in rows])
        assert [f"`language: {code}`" in one.remedy for one in found] == [True] * bool(code)
