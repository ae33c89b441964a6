"""Live Hugging Face models, as tiny untrained ones with the files that real ones have."""

import json
import shutil
from unittest.mock import Mock

import pytest
import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers

from extsum import InputError
from extsum.engine.supervision.main_run import MainRun
from extsum.families.live.decoding import choose_decoding
from extsum.families.live.huggingface import HuggingFace
from extsum.families.systems import CUT_OFF, Question
from extsum.io.checksums import checksum
from extsum.io.sealed import digest
from extsum.io.storage import Output, write_json
from extsum.text.document import Document
from tests.hub import COMMIT, serving
from tests.studies import Study

WORDS = ["<pad>", "</s>", "<unk>", "storm", "port", "ferry", "hmm", "<think>", "</think>"]
IDS = {"vocab_size": 16, "pad_token_id": 0, "eos_token_id": 1, "bos_token_id": 1}
TEXT = Document("a", ["storm port ferry"] * 30)
STORM = Question(Document("b", ["storm"]))
PLAIN = "user {{ messages[0].content }} assistant"
THINKING = PLAIN + " <think>\n{% if enable_thinking is false %}</think>{% endif %}"
ARGUMENTS = "chat_template_kwargs"


def saved(folder, network, template=None, special=()):
    inner = Tokenizer(models.WordLevel({word: n for n, word in enumerate(WORDS)}, "<unk>"))
    inner.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    inner.add_special_tokens(list(special))
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=inner, pad_token="<pad>", eos_token="</s>", chat_template=template
    )
    for part in (tokenizer, network):
        part.save_pretrained(folder)
    return folder


def chat(folder, template, special=()):
    config = transformers.GPT2Config(n_embd=8, n_layer=1, n_head=1, n_positions=400, **IDS)
    return saved(folder, transformers.GPT2LMHeadModel(config), template, special)


def writing(system, text):
    """Make its network write this."""
    tokens = torch.tensor([system._tokenizer(text, add_special_tokens=False)["input_ids"]])
    system._model.generate = lambda input_ids, **_: torch.cat([input_ids, tokens], 1)
    return system


def reply(system):
    return system.replies([Question(TEXT)])[0]


def store_as_a_release_did(folder, identity, request, answer, trouble=""):
    key, stored = digest([request, ""]), {"answer": answer, "trouble": trouble, "tokens": [1, 1]}
    folder.mkdir()
    line = json.dumps([key, stored, digest([key, stored])])
    (folder / f"{digest(['huggingface', identity, ''])}.jsonl").write_text(line + "\n")


@pytest.mark.parametrize(
    ("template", "special", "written"),
    [
        (THINKING, [], "hmm " * 256),
        (THINKING, [], "hmm </think>"),
        (PLAIN, [], "<think> hmm"),
        (PLAIN, ["<think>", "</think>"], "<think> hmm"),
        (PLAIN + " <seed:think>", [], "hmm"),
        (PLAIN, ["<|channel>", "<channel|>", "thought"], "<|channel>thought hmm"),
    ],
    ids=["cut", "cut at its end", "own tag", "special tags", "Seed", "Gemma"],
)
def test_unfinished_reasoning_is_no_summary(tmp_path, template, special, written):
    system = HuggingFace(model=chat(tmp_path, template, special))
    # This tokeniser would put a space between any two tokens.
    decode = system._tokenizer.decode
    system._tokenizer.decode = lambda ids: decode(ids).replace("> thought", ">thought")
    with pytest.raises(InputError, match=r"only reasoned.*Raise `max_new_tokens`") as stop:
        reply(writing(system, written))
    assert ("enable_thinking: false" in str(stop.value)) == (template == THINKING)


@pytest.mark.parametrize("special", [[], ["<think>", "</think>"]])
def test_the_end_of_reasoning_stays_in_an_answer(tmp_path, special):
    system = HuggingFace(model=chat(tmp_path, THINKING, special))
    assert reply(writing(system, "hmm </think> storm </s>")).answer == "hmm </think> storm"


def test_a_template_takes_arguments(tmp_path):
    folder = chat(tmp_path, THINKING)
    system = HuggingFace(model=folder, decoding={ARGUMENTS: {"enable_thinking": False}})
    text, decoding = system.request(STORM, 1)
    assert text.endswith("</think>") and decoding == {"max_new_tokens": 256}
    assert reply(writing(system, "storm port")).answer == "storm port"
    with pytest.raises(InputError, match="no chat template that reads enable_thought"):
        HuggingFace(model=folder, decoding={ARGUMENTS: {"enable_thought": False}})


@pytest.mark.parametrize(
    ("stored", "trouble", "answer"),
    [("hmm </think> port", "", "hmm </think> port"), ("hmm", CUT_OFF, "</think> storm")],
)
def test_a_stored_answer_is_asked_again_only_if_it_is_none(tmp_path, stored, trouble, answer):
    folder = chat(tmp_path / "model", THINKING)
    request = [f"user {' '.join(TEXT.sentences)} assistant <think>\n", {"max_new_tokens": 256}]
    store_as_a_release_did(tmp_path / "store", checksum([folder]), request, stored, trouble)
    system = HuggingFace(model=folder, prompt="{text}", store=tmp_path / "store")
    assert reply(writing(system, "</think> storm")).answer == answer


@pytest.mark.parametrize(
    ("date", "shown"),
    [
        ("{{ strftime_now('%B %d, %Y') }}", "July 26, 2024"),
        ("{% macro day() %}{{ strftime_now('%F') }}{% endmacro %}{{ day() }}", "2024-07-26"),
        ("{{ date_string if date_string is defined else strftime_now('%c') }}", "26 Jul 2024"),
        ("\n{% if strftime_now is defined %}{{ strftime_now('%-d %b') }}{% endif %}", "\n26 Jul"),
    ],
)
def test_a_request_is_the_same_tomorrow(tmp_path, date, shown):
    system = HuggingFace(model=chat(tmp_path, date + PLAIN), prompt="{text}")
    assert system.request(STORM, 1)[0] == f"{shown}user storm assistant"


BEAMS = {"num_beams": 4, "min_length": 3, "max_length": 9}
TASK = {"task_specific_params": {"summarization": BEAMS | {"prefix": "summarize: "}}}
COPIED = {"_from_model_config": True}
USUAL = {"max_new_tokens": 256}


@pytest.mark.parametrize(
    ("config", "generation", "given", "passed", "most_new"),
    [
        (BEAMS, None, {}, {}, 8),
        (BEAMS, COPIED, {}, BEAMS, 8),
        (BEAMS, {"num_beams": 2}, {}, USUAL, 256),
        ({"max_length": 20, "num_beams": 1, "top_k": 50}, None, {}, USUAL, 256),
        (TASK, COPIED, {}, BEAMS, 8),
        (TASK, COPIED, USUAL, {"num_beams": 4, "min_length": 3} | USUAL, 256),
        (TASK | BEAMS, COPIED | BEAMS, {}, {}, 8),  # as bart-large-cnn, whose requests stay
        ({}, USUAL, {"max_length": 9}, {"max_length": 9, "max_new_tokens": None}, 8),
    ],
)
def test_a_model_decodes_as_its_files_say(tmp_path, config, generation, given, passed, most_new):
    (tmp_path / "config.json").write_text(json.dumps(config))
    if generation:
        (tmp_path / "generation_config.json").write_text(json.dumps(generation))
    assert choose_decoding(tmp_path, given, is_chat=False)[:2] == (passed, most_new)


def test_a_config_may_also_name_a_prefix_or_sample(tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({"prefix": "tl;dr: ", "do_sample": True}))
    assert choose_decoding(tmp_path, {}, is_chat=False)[2:4] == (True, "tl;dr: ")


@pytest.mark.parametrize("changes", [BEAMS, TASK])
def test_the_settings_of_a_config_reach_the_search(tmp_path, changes):
    torch.manual_seed(0)
    config = transformers.T5Config(
        d_model=8, d_kv=8, d_ff=8, num_layers=1, num_heads=1, decoder_start_token_id=0, **IDS
    )
    folder = saved(tmp_path, transformers.T5ForConditionalGeneration(config))
    (folder / "generation_config.json").unlink()
    (folder / "config.json").write_text(json.dumps(config.to_diff_dict() | changes))
    system, widths = (
        HuggingFace(model=folder, decoding={"suppress_tokens": [0, 1, *range(7, 16)]}),
        [],
    )
    system._model.lm_head.register_forward_hook(lambda _, __, out: widths.append(len(out)))
    assert (reply(system).trouble, widths) == (CUT_OFF, [4] * 8)
    assert system.request(STORM, 1)[0] == "summarize: " * (changes is TASK) + "storm"


def test_led_attends_to_its_first_token_and_reads_no_more_than_fits(tmp_path):
    sizes = {"layers": 1, "attention_heads": 1, "ffn_dim": 8}
    sides = {f"{side}_{k}": n for side in ("encoder", "decoder") for k, n in sizes.items()}
    limits = {"max_encoder_position_embeddings": 32, "max_decoder_position_embeddings": 16}
    config = transformers.LEDConfig(d_model=8, attention_window=4, **limits, **sides, **IDS)
    folder = saved(tmp_path, transformers.LEDForConditionalGeneration(config))
    decoding = {"max_new_tokens": 16, "num_beams": 2, "suppress_tokens": [0, 1, *range(7, 16)]}
    system, masks = HuggingFace(model=folder, decoding=decoding), []
    system._model.get_encoder().register_forward_pre_hook(
        lambda _, __, given: masks.append(given["global_attention_mask"].tolist()), with_kwargs=True
    )
    assert (reply(system).seen, masks) == (10, [[[1] + [0] * 29]])
    with pytest.raises(InputError, match="no room for an answer of 17 tokens"):
        HuggingFace(model=folder, decoding={"max_new_tokens": 17})


def test_two_joined_encoders_have_the_input_limit_of_the_first(tmp_path):
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, **IDS}
    sides = (transformers.BertConfig(max_position_embeddings=n, **sizes) for n in (16, 300))
    config = transformers.EncoderDecoderConfig.from_encoder_decoder_configs(*sides)
    assert HuggingFace(model=saved(tmp_path, config)).sentences_seen(Question(TEXT)) == 5


@pytest.mark.parametrize(
    ("decoding", "message"),
    [({"max_new_tokens": 400}, "no room for an answer"), ({"max_length": 50}, "count the prompt")],
)
def test_a_length_that_a_chat_model_cannot_keep_is_refused(tmp_path, decoding, message):
    with pytest.raises(InputError, match=message):
        HuggingFace(model=chat(tmp_path, PLAIN), decoding=decoding)


def test_a_cluster_run_refills_the_cache_behind_a_receipt(tmp_path, monkeypatch):
    folder = chat(tmp_path / "model", PLAIN)
    systems, small = {"live": {"huggingface": "some/model"}}, {"systems": ["live"]}
    study = Study.small(tmp_path / "study", systems=systems, experiments={"small": small})
    jobs = study.needed("small")
    (fetching,) = (job for job in jobs if job.stage == "fetch_model")
    monkeypatch.chdir(study.folder)
    run = Mock()
    run.plan.planned = {job.name: job for job in jobs}
    run.staleness.is_fresh = lambda job: job is fetching
    write_json(
        Output(fetching.files["receipt"], {}), model={"name": "some/model", "revision": COMMIT}
    )
    with serving(tmp_path, monkeypatch) as hub:
        hub.files |= {path.name: path.read_bytes() for path in folder.iterdir()}
        MainRun._refill_downloads(run, jobs)
    assert len(list(tmp_path.glob(f"hub/*/snapshots/{COMMIT}/model.safetensors"))) == 1


def test_only_the_submitting_host_asks_the_hub(tmp_path, monkeypatch):
    folder = chat(tmp_path / "model", PLAIN)
    study = Study.small(
        tmp_path / "study",
        systems={"live": {"huggingface": "some/model", "decoding": {"max_new_tokens": 2}}},
        experiments={"small": {"systems": ["live"], "probes": ["reverse"]}},
    )
    receipt = "results/downloads/models/some%2Fmodel.json"
    asking = [job for job in study.needed("small") if job.stage in ("answer", "probe")]
    assert [job.inputs["files"] for job in asking] == [{"receipt": receipt}] * 2
    with serving(tmp_path, monkeypatch) as hub:
        hub.files |= {path.name: path.read_bytes() for path in folder.iterdir()}
        study.run(receipt, env=hub.env)
        hub.asked.clear()
        # The receipt holds, whichever revision the cache has heard of since.
        shutil.rmtree(tmp_path / "hub/models--some--model/refs")
        system = HuggingFace(model="some/model", receipt=study.folder / receipt)
        assert (reply(writing(system, "storm")).answer, hub.asked) == ("storm", [])
    assert json.loads((study.folder / receipt).read_text())["model"]["revision"] == COMMIT
