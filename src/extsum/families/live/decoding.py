"""How a Hugging Face model decodes: as its files say, under what the user has set."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from extsum.errors import InputError
from extsum.wording import as_code, listed

NEW_TOKENS = 256  # unless the model or the user says how long an answer may be
# The settings that a `config.json` may hold. Older ones list these values where nothing was chosen.
UNSET = {
    "max_length": 20,
    "min_length": 0,
    "num_beams": 1,
    "early_stopping": False,
    "length_penalty": 1,
    "no_repeat_ngram_size": 0,
    "encoder_no_repeat_ngram_size": 0,
    "repetition_penalty": 1,
    "do_sample": False,
    "temperature": 1,
    "top_k": 50,
    "top_p": 1,
    "forced_bos_token_id": None,
    "bad_words_ids": None,
}
PUBLIC_TEXTS = ("stop", "reasoning_effort", "early_stopping")
OVERRULED_BY = {"max_length": "max_new_tokens", "min_length": "min_new_tokens"}


class Decoding(NamedTuple):
    passed: dict[str, Any]  # to `generate`: what it would not read from the model by itself
    most_new: int  # tokens of an answer
    samples: bool
    prefix: str  # T5 summarises only after one
    chosen: dict[str, Any]  # all that the model or the user has set, for the methods


def choose_decoding(folder: Path, given: Mapping[str, Any], is_chat: bool) -> Decoding:
    """`passed` is part of each request, so it holds nothing that would change no answer."""
    config = json.loads((folder / "config.json").read_bytes())
    task = {} if is_chat else (config.get("task_specific_params") or {}).get("summarization") or {}
    read, unread = _models_own(folder, config)
    unread |= {name: value for name, value in task.items() if name in UNSET}
    if is_chat:
        unread.pop("max_length", None)  # it would count the prompt
    passed = {
        name: value
        for name, value in unread.items()
        if value != read.get(name, UNSET[name]) and OVERRULED_BY.get(name) not in {**read, **given}
    } | dict(given)
    if given.get("max_length") and not given.get("max_new_tokens"):
        if is_chat:
            raise InputError("decoding: `max_length` would count the prompt. Set `max_new_tokens`.")
        if read.get("max_new_tokens"):
            passed["max_new_tokens"] = None
    settings = read | passed
    if not settings.get("max_new_tokens") and (is_chat or not settings.get("max_length")):
        passed["max_new_tokens"] = settings["max_new_tokens"] = NEW_TOKENS
    return Decoding(
        passed,
        settings.get("max_new_tokens") or settings["max_length"] - 1,
        bool(settings.get("do_sample")),
        task.get("prefix") or config.get("prefix") or "",
        {
            name: value
            for name, value in sorted(settings.items())
            if name in (*UNSET, *OVERRULED_BY.values(), *given) and value is not None
        },
    )


def _has_text(value: object) -> bool:
    inner = value.values() if isinstance(value, Mapping) else value
    return isinstance(value, str) or (isinstance(inner, Iterable) and any(map(_has_text, inner)))


def _is_private(name: str, value: object) -> bool:
    """A text that is passed to a server may name its user."""
    return name not in PUBLIC_TEXTS and _has_text(value)


def decoded_with(settings: Mapping[str, Any], rest: str) -> str:
    """Say it in words that follow a system's name. `rest` is what decides all else."""
    shown = [
        as_code(name if _is_private(name, value) else f"{name}: {json.dumps(value)}")
        for name, value in settings.items()
    ]
    return (
        f"decoded with {listed(shown)}, and otherwise {rest}" if shown else f"decoded with {rest}"
    )


def _models_own(folder: Path, config: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return the settings that transformers reads, and those of `config.json` that it overlooks."""
    chosen = {name: config[name] for name in UNSET if config.get(name) not in (None, UNSET[name])}
    if not (path := folder / "generation_config.json").exists():
        return chosen, {}
    read = {
        name: value for name, value in json.loads(path.read_bytes()).items() if value is not None
    }
    if not read.get("_from_model_config"):  # its author wrote it, so it is the last word
        return read, {}
    return read, {name: value for name, value in chosen.items() if name not in read}
