"""A Hugging Face model, sequence-to-sequence or chat."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM
from transformers.utils import logging

from extsum.engine.devices import keep_device
from extsum.errors import InputError
from extsum.families.live import CHAT_PROMPT
from extsum.families.live.asking import Arrivals, LiveSystem
from extsum.families.live.chat_template import ARGUMENTS, ChatTemplate, marks_reasoning
from extsum.families.live.decoding import choose_decoding, decoded_with
from extsum.families.live.store import Outcome
from extsum.families.systems import CUT_OFF, Question
from extsum.io.downloads.models import find_model, load_tokenizer, pinned_model
from extsum.nn.layers import with_fast_products
from extsum.text.document import Document
from extsum.wording import as_code

NO_LIMIT = 10**6


class HuggingFace(LiveSystem):
    def __init__(
        self,
        *,
        model: str | Path,
        receipt: Path | None = None,
        prompt: str | None = None,
        decoding: Mapping[str, Any] | None = None,
        batch_size: int = 8,
        device: str = "auto",
        jobs_per_gpu: int | None = None,
        **common: Any,
    ) -> None:
        """`model` is a folder, or a name on the hub, whose revision a `receipt` may pin."""
        found = pinned_model(receipt) if receipt else find_model(model)
        self._name, self._folder, self._batch_size = model, found.folder(), batch_size
        self._device, self._jobs_per_gpu = device, jobs_per_gpu
        try:
            config = AutoConfig.from_pretrained(self._folder)
            self._tokenizer = tokenizer = load_tokenizer(self._folder)
        except (OSError, ValueError) as error:
            raise _unloadable(model, error) from None
        self._is_chat, given = not config.is_encoder_decoder, dict(decoding or {})
        self._template = ChatTemplate(tokenizer, self._is_chat, given.pop(ARGUMENTS, {}))
        self._decoding = choose_decoding(self._folder, given, self._is_chat)
        self._prompt = prompt or (
            CHAT_PROMPT if self._is_chat else self._decoding.prefix + "{text}"
        )
        self.samples, self._limit = self._decoding.samples, self._input_limit(config)
        if self._is_chat:
            tokenizer.padding_side = "left"
            tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
        # LED's tokens attend only to their neighbours, and to those that it is told are global.
        self._has_windows = not self._is_chat and hasattr(config, "attention_window")
        special = {n: t.content for n, t in tokenizer.added_tokens_decoder.items() if t.special}
        marks = {n for n, token in special.items() if self._is_chat and marks_reasoning(token)}
        self._unwritten = special.keys() - marks
        # These shape an answer, and are in no request.
        ways = ["global attention"] * self._has_windows + ["marked reasoning"] * bool(marks)
        super().__init__(["huggingface", found.revision, *ways], **common)
        name = as_code(Path(model).resolve().name if Path(model).is_dir() else model)
        limit = (
            f"{self._limit:,} tokens" if self._limit < NO_LIMIT - self._decoding.most_new else ""
        )
        self.describe(
            f"is the Hugging Face model {name}, at revision {as_code(found.revision[:12])}",
            f"had the prompt {as_code(self._prompt)}",
            decoded_with(self._decoding.chosen, "the library's defaults"),
            f"was given a text's sentences up to {limit}" if limit else "has no limit in tokens",
        )

    def sentences_seen(self, question: Question) -> int:
        """The end of a text is cut at a whole sentence, and the cut is counted."""

        def tokens(count: int) -> int:
            text, _ = self.request(question, count)
            return len(self._encoded([text], verbose=False)["input_ids"][0])

        count = super().sentences_seen(question)
        if tokens(count) <= self._limit:
            return count
        return max(1, bisect_right(range(1, count), self._limit, key=tokens))

    def request(self, question: Question, count: int) -> Any:
        text = self._template.around(self._prompt.replace("{text}", question.text(count)))
        return [text, dict(sorted(self._decoding.passed.items()))]

    def fault(self, answer: Any, document: Document) -> str:
        if not self._template.is_only_reasoning(answer):
            return super().fault(answer, document)
        skip = f", or set `{ARGUMENTS}: {{enable_thinking: false}}` there"
        return (
            f"it only reasoned, within {self._decoding.most_new:,} tokens. Raise `max_new_tokens` "
            f"in `decoding`{skip * self._template.can_skip_reasoning}"
        )

    def call(self, requests: Sequence[Any]) -> Arrivals:
        by_length = sorted(range(len(requests)), key=lambda number: -len(requests[number][0]))
        for start in range(0, len(by_length), self._batch_size):
            numbers = by_length[start : start + self._batch_size]
            yield dict(zip(numbers, self._generate([requests[n][0] for n in numbers]), strict=True))

    def _input_limit(self, config: Any) -> int:
        """In tokens. A chat model's prompt and answer share its positions."""
        reader = getattr(config, "encoder", None) or config.get_text_config()
        writer = getattr(config, "decoder", None) or config.get_text_config()
        limit = min(self._tokenizer.model_max_length, _positions(reader, "encoder"))
        room, most_new = _positions(writer, "decoder"), self._decoding.most_new
        if most_new >= limit if self._is_chat else most_new > room:
            raise InputError(
                f"decoding: {self._name} has no room for an answer of {most_new:,} tokens, with "
                f"{limit if self._is_chat else room:,} positions. Set a lower `max_new_tokens`."
            )
        return limit - most_new * self._is_chat

    def _encoded(self, texts: list[str], **options: Any) -> Any:
        return self._tokenizer(texts, add_special_tokens=not self._template.exists, **options)

    @cached_property
    def _model(self) -> Any:
        kind = AutoModelForCausalLM if self._is_chat else AutoModelForSeq2SeqLM
        logging.disable_progress_bar()
        device = keep_device(self._device, self._jobs_per_gpu)
        # Most processors are slow in half precision.
        dtype = "auto" if device.type == "cuda" else torch.float32
        try:
            model = kind.from_pretrained(self._folder, dtype=dtype)
        except (OSError, ValueError, SafetensorError) as error:
            raise _unloadable(self._name, error) from None
        if not self._is_chat and not hasattr(model, "_reorder_cache"):
            model._reorder_cache = _reorder_beams  # `generate` looks for this hook
        return with_fast_products(model).to(device).eval()

    @torch.no_grad()
    def _generate(self, texts: list[str]) -> list[Outcome]:
        model, tokenizer = self._model, self._tokenizer
        batch = self._encoded(
            texts,
            padding=True,
            truncation=True,
            max_length=self._limit,
            return_tensors="pt",
            return_token_type_ids=False,
        )
        if self._has_windows:
            batch["global_attention_mask"] = torch.zeros_like(batch["input_ids"])
            batch["global_attention_mask"][:, 0] = 1
        try:
            output = model.generate(
                **batch.to(model.device),
                **{"pad_token_id": tokenizer.pad_token_id} | self._decoding.passed,
            )
        except ValueError as error:
            raise InputError(f"decoding: {error}") from None
        # A chat model's output begins with the prompt, and another's with one token.
        output = output[:, batch["input_ids"].shape[1] if self._is_chat else 1 :]
        written = (output != tokenizer.pad_token_id).sum(1).tolist()
        kept = [[token for token in row if token not in self._unwritten] for row in output.tolist()]
        return [
            Outcome(text, CUT_OFF if count >= self._decoding.most_new else "", (read, count))
            for text, read, count in zip(
                map(tokenizer.decode, kept),
                batch["attention_mask"].sum(1).tolist(),
                written,
                strict=True,
            )
        ]


def _unloadable(model: str | Path, error: Exception) -> InputError:
    return InputError(f"could not load {model}: {str(error).splitlines()[0]}")


def _positions(config: Any, side: str) -> int:
    """A model without a number, such as T5, has relative positions."""
    names = (f"max_{side}_position_embeddings", "max_position_embeddings")
    return next(filter(None, (getattr(config, name, None) for name in names)), NO_LIMIT)


def _reorder_beams(cache: Any, beams: torch.Tensor) -> Any:
    """A document's beams all hold the same encoded text. Copying it would take most of a step."""
    cache.self_attention_cache.reorder_cache(beams)
    return cache
