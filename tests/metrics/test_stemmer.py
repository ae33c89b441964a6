import pytest

from extsum.metrics.stemmer import stem

# fmt: off
IRREGULAR = {
    "children": "child", "went": "go", "geese": "goose", "dying": "die", "leaves": "leaf",
}
CONFLICTING = {
    "best": "well", "better": "well", "offer": "offer", "involucra": "involucrum",
    "testes": "testes",
}
PORTER = {
    "skies": "ski", "news": "new", "possibly": "possibl", "technology": "technolog",
    "hoping": "hope", "hopping": "hop", "controlling": "control",
}
STEP_4 = {
    "agreement": "agreem", "accidental": "accid", "professional": "profess",
    "environmental": "environ", "conditioner": "condit",
}
TOO_SHORT = {"ran": "ran", "men": "men"}
# fmt: on


@pytest.mark.parametrize("stems", [IRREGULAR, CONFLICTING, PORTER, STEP_4, TOO_SHORT])
def test_stems(stems):
    assert {word: stem(word) for word in stems} == stems
