"""Functions and Hugging Face models, and the store of their answers."""

import re

import pytest

import extsum
from extsum.families.live.function_code import function_code
from tests.probes.made_up import by_content, documents, following
from tests.studies import WORDS

DOCUMENTS = documents(20)
COUNTING = """
from pathlib import Path

def first(sentences):
    with Path(__file__).with_name("calls").open("a") as file:
        file.write("x")
    return sentences[0]
"""


@pytest.mark.parametrize(
    "function",
    [lambda s: [0, 1], lambda s: s[:2], lambda s: " ".join(s[:2]), lambda s: range(2)],
)
def test_a_function_may_return_numbers_sentences_or_a_string(function):
    assert following(extsum.probe(function, DOCUMENTS))[0] == 100


def test_a_batch_with_one_bad_document_loses_only_that():
    def of_batch(texts):
        assert len(texts) <= 8
        if any(DOCUMENTS[3][0] in text for text in texts):
            raise KeyError("this one")
        return list(map(by_content, texts))

    result = extsum.probe(of_batch, DOCUMENTS, batch=8)
    assert result.table.filter(metric="follows_sentence")["documents", "score"].row(0) == (19, 100)
    assert re.search(
        r"for 1 document.s.: failed with KeyError in test_live.py, line \d+ .id 3", str(result)
    )
    assert "this one" not in str(result)  # it might have been a key, or the document


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda s: 1 / 0, "answered nothing so far: failed with ZeroDivisionError"),
        (lambda s: {"summary": "a"}, "must return a string"),
        (lambda s: [0.5, 0.1], "must return a string"),
        (lambda s: "I cannot help with that.", "no summary at all: refused"),
        (lambda s: [-1], "numbered from 0"),
        (lambda s: [n + 1 for n in by_content(s)], "sentence 12 of 12; they are numbered from 0"),
        (lambda s: [int(n in by_content(s)) for n in range(len(s))], "a 0 or 1 for each sentence"),
    ],
)
def test_a_function_that_cannot_work_stops(function, message):
    with pytest.raises(extsum.InputError, match=message):
        extsum.probe(function, DOCUMENTS)


def test_a_new_probe_or_more_documents_pay_only_for_what_is_new(tmp_path):
    (file := tmp_path / "my.py").write_text(COUNTING)

    def calls(texts, probes, **options):
        (tmp_path / "calls").write_text("")
        extsum.probe(f"{file}:first", texts, probes=probes, store=tmp_path / "answers", **options)
        return len((tmp_path / "calls").read_text())

    assert calls(DOCUMENTS[:10], ["shuffle"]) == 30 + 10  # it is asked twice, in case it samples
    assert calls(DOCUMENTS[:10], ["shuffle", "reverse"]) == 10
    assert calls(DOCUMENTS[:10], ["intruder"]) == 20
    assert calls(DOCUMENTS, ["shuffle", "intruder"]) == 60
    file.write_text(COUNTING + "def a_probe(sentences): pass")
    assert calls(DOCUMENTS, ["shuffle"]) == 0
    (store,) = (tmp_path / "answers").glob("*.jsonl")
    store.write_bytes(store.read_bytes().replace(b"ord", b"odd", 1)[:-9])
    assert calls(DOCUMENTS, ["shuffle", "intruder"]) == 2
    assert calls(DOCUMENTS[:10], ["shuffle"], version="2") == 40
    file.write_text(COUNTING.replace("[0]", "[1]"))
    assert calls(DOCUMENTS[:10], ["shuffle"]) == 40


@pytest.mark.parametrize(
    "code",
    [
        "def f(s): return g(s)\ndef g(s): return h(s)\ndef h(s): return [0]",
        "def h(s): return [0]\nTABLE = {'a': h}\ndef f(s): return TABLE['a'](s)",
        "def hh(s): return [0]\ndef f(s): return globals()['h' * 2](s)",
    ],
)
def test_an_edit_of_anything_that_a_function_may_call_asks_again(tmp_path, code):
    (file := tmp_path / "my.py").write_text(code)
    before = function_code(file, "f").hash
    file.write_text(code.replace("[0]", "[1]"))
    assert function_code(file, "f").hash != before


def test_a_function_in_memory_is_stored_by_its_version_and_capped_before_any_call(tmp_path):
    calls = []

    def first(sentences):
        calls.append(sentences)
        return [0]

    with pytest.raises(extsum.InputError, match="give a `version` with `store`"):
        extsum.probe(first, DOCUMENTS, store=tmp_path)
    with pytest.raises(extsum.InputError, match="`max_calls` is 50"):
        extsum.probe(first, DOCUMENTS, max_calls=50)
    for version in "112":
        extsum.probe(first, DOCUMENTS, store=tmp_path, version=version)
    assert len(calls) == 2 * 80


@pytest.mark.parametrize(
    ("system", "option"),
    [
        ("lead", {"max_words": 9}),
        (by_content, {"prompt": "{text}"}),
        ("hf:never-opened", {"sentences": 2}),
    ],
)
def test_an_option_that_a_system_would_ignore_is_refused(system, option):
    with pytest.raises(extsum.InputError, match=f"no use for the option {next(iter(option))}"):
        extsum.probe(system, DOCUMENTS, **option)


@pytest.fixture(params=["sequence-to-sequence", "chat"])
def model(request, tmp_path):
    """Untrained, and with room for 64 tokens."""
    import torch
    import transformers
    from tokenizers import Tokenizer, models, pre_tokenizers

    words = ["<pad>", "</s>", "<unk>", *WORDS]
    inner = Tokenizer(models.WordLevel({word: n for n, word in enumerate(words)}, "<unk>"))
    inner.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=inner, pad_token="<pad>", eos_token="</s>"
    )
    torch.manual_seed(0)
    ids = {"vocab_size": len(words), "pad_token_id": 0, "eos_token_id": 1, "bos_token_id": 1}
    if request.param == "chat":
        tokenizer.chat_template = "user {{ messages[0].content }} assistant"
        config = transformers.GPT2Config(n_embd=8, n_layer=1, n_head=1, n_positions=64, **ids)
        network = transformers.GPT2LMHeadModel(config)
    else:
        sizes = {"layers": 1, "attention_heads": 1, "ffn_dim": 8}
        sides = {f"{side}_{k}": n for side in ("encoder", "decoder") for k, n in sizes.items()}
        config = transformers.BartConfig(
            d_model=8,
            init_std=1.0,
            max_position_embeddings=64,
            forced_eos_token_id=None,
            **sides,
            **ids,
        )
        network = transformers.BartForConditionalGeneration(config)
    for part in (tokenizer, network):
        part.save_pretrained(tmp_path)
    return request.param, f"hf:{tmp_path}"


def test_a_hugging_face_model_gets_whole_sentences_and_batches_change_nothing(model):
    kind, name = model
    decoding = {"max_new_tokens": 4, "suppress_tokens": [0, 1, 2]}
    results = [extsum.probe(name, DOCUMENTS[:2], decoding=decoding, batch=n) for n in (1, 8)]
    alone, many = (result.cases for result in results)
    *_, said = results[0]._setup.values()
    for fact in ("Hugging Face model", "{text}`", "`max_new_tokens: 4`", "tokens. Its summaries"):
        assert fact in said and name.removeprefix("hf:") not in said
    assert alone["answer"].to_list() == many["answer"].to_list()
    assert {len(answer.split()) for answer in alone["answer"]} == {4}
    assert set(alone["trouble"]) == {"cut off"}
    assert set(alone["seen"]) == {4 if kind == "chat" else 5}  # of twelve words each


@pytest.mark.parametrize("model", ["sequence-to-sequence"], indirect=True)
def test_beam_search_gives_what_the_library_gives(model):
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    decoding = {"max_new_tokens": 8, "num_beams": 4, "no_repeat_ngram_size": 1}
    texts, folder = [text[:2] for text in DOCUMENTS[:6]], model[1].removeprefix("hf:")
    tokenizer = AutoTokenizer.from_pretrained(folder)
    ids = tokenizer(list(map(" ".join, texts)), return_tensors="pt")["input_ids"]
    output = AutoModelForSeq2SeqLM.from_pretrained(folder).generate(ids, **decoding)
    expected = tokenizer.batch_decode(output[:, 1:], skip_special_tokens=True)
    found = extsum.probe(model[1], texts, probes=[], decoding=decoding).cases["answer"]
    assert found.to_list() == expected
    assert len(set(expected)) > 1


def test_an_unknown_system_is_named():
    with pytest.raises(extsum.InputError, match="unknown system 'leed'"):
        extsum.probe("leed", DOCUMENTS)
    with pytest.raises(extsum.InputError, match="prompt needs"):
        extsum.probe("hf:any", DOCUMENTS, prompt="Summarise.")


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (
            lambda sentences: sentences.lenght,
            "AttributeError for lenght in test_live.py.*call it on",
        ),
        (lambda sentences: None, "Does it return its summary"),
    ],
)
def test_a_function_that_answers_nothing_is_told_why(function, message):
    with pytest.raises(extsum.InputError, match=message):
        extsum.probe(function, [["A dog barks.", "A cat sleeps.", "It rains."]])


def test_swapped_arguments_are_named():
    with pytest.raises(extsum.InputError, match="give the system first"):
        extsum.probe(["A dog barks."], len)
