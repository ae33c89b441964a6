import numpy as np
import pytest

import extsum
from extsum.io.downloads.cache import locate
from extsum.text.languages.table import LANGUAGES
from extsum.text.picking import pick
from extsum.text.prepare import reference_sentences
from extsum.text.selection import Selector, by_score
from extsum.text.splitter import Splitter
from extsum.text.stops import split_at_stops
from extsum.text.tag import Tagger


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("fr", "M. Dupont est arrivé. |À midi, il part ! |« C'est fini. » |Élise reste."),
        ("fr", 'Il part en 2019.|Elle dit "oui".|"Non", dit-il.|L\'été vient ?|Oui.'),
        ("de", "Am 3. Oktober kam Dr. Weber, z. B. aus Köln. |Über Nacht blieb er."),
        ("es", "Llegó tarde. |¿Por qué? |¡Nadie lo sabe!"),
        ("ru", "А. С. Пушкин жил на ул. Мойки. |Ёж спит. это тоже"),
        ("ru", "Счёт 2:1. |Пришёл проф. Иванов с ул.Ленина."),
        ("ru", "Это видно на рис. 2 и в табл. 3. |См. ст. 5 закона. |Ему 20 лет. |5 мая он ушёл."),
        ("ru", "Дом стоит 5 тыс. руб. |Акад. Павлов держал кошек, собак и др. |Это правда."),
        ("ru", "Фильм «Стой! Кто идёт?» вышел (не везде. Только в Москве) вчера. |Он плох."),
        ("de", "Vgl. Abb. 2 und Nr. 5, ggf. Tabellen. |„Halt. Wer da?“ |Niemand."),
        ("de", "Es gab viel Geld. |2019 war es aus, seit Jan. 2020 für alle."),
        ("pl", "Mówi o tym art. 5 ust. 2 ustawy. |Nic więcej."),
        ("fr", "Il est en mer. |17% restent.|« Non. Jamais. » |Il part (seul. |Elle reste."),
        ("ja", "彼は「雨だ。帰ろう。」と言った。|『大雨! 東京』を読む。"),
        ("vi", "Anh ấy đến Mỹ. |Sau đó là Covid-19. |Hết."),
        ("xx", "კატა სძინავს. |ძაღლი ყეფს BBC."),
        ("ru", "кошка спит. |собака лает."),
        ("hi", "बिल्ली सोती है। |कुत्ता भौंकता है।"),
        ("ar", "أين القطة؟ |هي في الحديقة. |نعم."),
        ("zh", "他说：“好。”|我们走吧！|价格是3.5元?|对。"),
        ("ja", "「行こう。」と彼は言った。|本当？|はい。"),
        ("th", "แมวนอน |หมาเห่า"),
    ],
)
def test_stops(language, marked):
    expected = [sentence.strip() for sentence in marked.split("|")]
    assert split_at_stops(marked.replace("|", ""), language) == expected


def test_sentences_without_spaces_are_not_taken_for_tokens():
    sentences = ["小猫在花园里睡觉", "小狗在门口叫！", "小鸟在树上唱歌", "你好吗？"]
    assert reference_sentences(sentences, "zh") == sentences
    assert (
        reference_sentences(short := ["东京大雨", "东京暴雨", "东京下雨了", "首都大雨"], "zh")
        == short
    )
    assert reference_sentences(["小猫", "在", "花园", "睡觉"], "zh") == ["小猫 在 花园 睡觉"]


def test_a_budget_counts_characters_and_blocking_counts_words():
    sentences = ["小猫在花园里睡觉。", "小狗在花园里睡觉。", "小鸟唱歌。", "花园里很安静。"]
    ranking = by_score(-np.arange(4.0))
    assert pick(Selector(words=9), ranking, sentences, "zh") == [0, 1]
    assert pick(Selector(sentences=4, blocking=True), ranking, sentences, "zh") == [0, 2, 3]


def test_alignment_needs_no_spaces():
    assert extsum.align(["小狗在门口叫。", "小猫在花园里睡觉。"], ["花园里猫睡了", "火车"]) == [
        1,
        None,
    ]


@pytest.mark.parametrize(
    ("language", "text", "noun"),
    [
        ("fr", 'Le chat dort dans le jardin.Il a dit : "Le chien aboie."', "jardin"),
        ("ja", "猫が庭で眠っている。犬が吠えた。", "庭"),
        ("zh", "小猫在花园里睡觉。小狗在门口叫。", "花园"),
    ],
)
def test_a_pipeline_splits_and_tags(language, text, noun):
    folder = locate(LANGUAGES[language].pipeline.name)
    splitter = Splitter(folder, False, language)
    ((first, second),) = splitter.split([text])
    assert first.text + second.text == text
    (tags,) = Tagger(folder)([[first.tokens]])
    assert tags[first.tokens.index(noun)] == "NOUN"
    (with_aside,) = splitter.split([f"{first.text[:-1]} ({text}) {second.text}"])
    assert any(text in sentence.text for sentence in with_aside)
    if language == "ja":  # its tokeniser refuses a long text
        assert "".join(splitter.tokens(long := "猫が眠る" * 5000)) == long
