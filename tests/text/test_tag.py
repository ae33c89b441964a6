import spacy
from spacy.tokens import Doc

from extsum.text.tag import Tagger


def test_each_token_gets_a_universal_tag(spacy_model):
    documents = [[["The", "old", "dog", "barked", "."], ["Yes"]], [["Paris", "is", "in", "France"]]]
    assert Tagger(spacy_model)(documents) == [
        ["DET", "ADJ", "NOUN", "VERB", "PUNCT", "INTJ"],
        ["PROPN", "AUX", "ADP", "PROPN"],
    ]


def test_remembered_rules_tag_as_the_plain_pipeline_does(spacy_model):
    texts = ["That is what I did , but that dog has had nothing", "They did that because it has"]
    sentences = [text.split() for text in texts] * 2
    plain = spacy.load(spacy_model, enable=["tok2vec", "tagger", "attribute_ruler"])
    expected = [[token.pos_ for token in plain(Doc(plain.vocab, words))] for words in sentences]
    assert Tagger(spacy_model)([[words] for words in sentences]) == expected


def test_a_rule_that_looks_at_a_neighbour_is_applied_every_time(spacy_model, tmp_path):
    nlp = spacy.load(spacy_model, exclude=["parser", "ner", "lemmatizer", "senter"])
    nlp.get_pipe("attribute_ruler").add([[{"LOWER": "big"}, {"LOWER": "dogs"}]], {"POS": "X"}, 1)
    nlp.to_disk(tmp_path)
    sentences = ["big cats bite dogs", "big dogs bite cats", "big cats bite dogs"]
    tags = Tagger(tmp_path)([[sentence.split()] for sentence in sentences])
    assert (tags[0][3], tags[1][1], tags[2][3]) == ("NOUN", "X", "NOUN")
