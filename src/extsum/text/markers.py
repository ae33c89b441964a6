"""What corpora and decoders put into a text that is not its words. Each marker is a literal."""

import re
from collections.abc import Sequence

BRACKET_CODES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_BRACKET_CODE = re.compile("|".join(BRACKET_CODES), re.IGNORECASE)
# Each ends a sentence, an article or the whole text.
_BREAK = re.compile(
    r"""[^\S\n]*(?:
        </?[sSt]> | </?q> | <n> | <(?:pad|[bse]os|[BSE]OS|sep|(?:start|end)_of_turn)>
        | <\|(?:endoftext|(?:begin|end)_of_text|im_end|eo[tm]_id|end|return)\|>
        | <｜(?:begin|end)▁of▁sentence｜> | <extra_id_\d+> | \[(?:X_SEP|SEP|CLS|PAD|unused\d)\]
        | \|\|\|\|\| | story_separator_special_tag | NEWLINE_CHAR | @highlight\b
    )[^\S\n]*""",
    re.VERBOSE,
)
_THOUGHT = "(?:think|thinking|thought|reasoning)"
_END_OF_REASONING = re.compile(
    rf"</{_THOUGHT}>|\[/THINK\]|◁/think▷|<\|channel\|>final<\|message\|>|assistantfinal"
)
_START_OF_REASONING = re.compile(rf"<{_THOUGHT}>|\[THINK\]|◁think▷|<\|channel\|>analysis")
_ANSWER_TAG = re.compile(r"\A\s*<(answer|summary)>(.*)</\1>\s*\Z", re.DOTALL)
_PREAMBLE = re.compile(
    r"""\A\s*(?:
        (?:(?:Sure|Certainly|Okay|Of\ course|Absolutely)[^\n:]{0,60}?[!.,]\s+)?
        (?:[Hh]ere(?:['’]s|\ is|\ are)|Below\ is)\b[^\n:]{0,60}
        (?:summar|sentences|points|list)[^\n]{0,200}?:(?=\**\s)
        | [\#*\ ]*(?:Summary|TL;DR)(?:\**:|\**\ *(?=\n))
    )\**""",
    re.VERBOSE,
)
_FAREWELL = re.compile(r"\n\n(?:I hope th(?:is|at)|(?:Please l|L)et me know)\b[^\n]*\s*\Z")
_LIST_NUMBER = re.compile(r"^[^\S\n]*(\d\d?)[.)][^\S\n]+", re.MULTILINE)


def without_markers(text: str, gap: str = "\n") -> str:
    """Put `gap` where a marker ends a sentence, and turn bracket codes back into brackets."""
    # These tests are many times as fast as a search, and most texts pass none of them.
    if "<" in text or "[" in text or "|" in text or "_" in text or "@" in text:
        text = _BREAK.sub(gap, text)
    if "b-" in text or "B-" in text:
        text = _BRACKET_CODE.sub(lambda code: BRACKET_CODES[code[0].upper()], text)
    return text


def unmarked(parts: Sequence[str]) -> list[str]:
    """Cut a document's paragraphs or sentences at their markers. Some of them may be left empty."""
    return without_markers("\0".join(parts), "\0").split("\0")


def without_reasoning(text: str) -> str:
    """Some chat templates put the opening tag into the prompt, so only the closing one is there."""
    if "<" not in text and "[" not in text and "◁" not in text and "assistantfinal" not in text:
        return text
    text = _END_OF_REASONING.split(text)[-1]
    if _START_OF_REASONING.match(text.lstrip()):  # the model was cut off before its answer
        return ""
    return _ANSWER_TAG.sub(r"\2", text)


def without_chat(text: str) -> str:
    """Drop what a chat model says around its summary, and the numbers of its list."""
    text = (
        _PREAMBLE.sub("", text, count=1) if text[:1].isupper() or not text[:1].isalpha() else text
    )
    if "\n" not in text:
        return text
    if "\n\n" in text:
        text = _FAREWELL.sub("", text)
    if "1." in text or "1)" in text:
        numbers = [int(number) for number in _LIST_NUMBER.findall(text)]
        if numbers == list(range(1, len(numbers) + 1)):
            text = _LIST_NUMBER.sub("", text)
    return text
