from extsum.text.splitter import load_pipeline
from extsum.text.tag import COMPONENTS, tag_documents


def test_each_token_gets_a_universal_tag(spacy_model):
    documents = [[["The", "old", "dog", "barked", "."], ["Yes"]], [["Paris", "is", "in", "France"]]]
    assert tag_documents(load_pipeline(spacy_model, COMPONENTS), documents) == [
        ["DET", "ADJ", "NOUN", "VERB", "PUNCT", "INTJ"],
        ["PROPN", "AUX", "ADP", "PROPN"],
    ]
