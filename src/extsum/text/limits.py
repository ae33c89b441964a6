"""The limits on size. docs/own-corpus.md says what happens to input past them."""

import re
from collections.abc import Sequence

MAX_RECORD_BYTES = 128 * 2**20
MAX_WHOLE_BYTES = 2**30  # for JSON files and workbooks, which cannot be read in pieces
MAX_ARCHIVE_DEPTH = 3
MAX_DOCUMENT_CHARACTERS = 5_000_000
MAX_SENTENCE_TOKENS = 10_000  # ROUGE-L needs a table as large as the product of two sentences
MAX_SUMMARIZED_SENTENCES = 10_000  # so that `summarize` answers in seconds
EVALUATION_TOKENS = 50_000  # in a batch that is only scored, unless a single document has more

# No tokeniser finds many more than these. The range in the middle has Chinese and Japanese.
_ROUGE_TOKEN = re.compile(r"[A-Za-z0-9]+|[\u3041-\u9fff]|[^\W\x00-\x7f\u3041-\u9fff]+")


def has_too_many_tokens(sentence: str) -> bool:
    if len(sentence) <= MAX_SENTENCE_TOKENS:  # nearly no sentence needs counting
        return False
    return _ROUGE_TOKEN.subn("", sentence, MAX_SENTENCE_TOKENS + 1)[1] > MAX_SENTENCE_TOKENS


def is_oversized(sentences: Sequence[str]) -> bool:
    is_long = sum(map(len, sentences)) > MAX_DOCUMENT_CHARACTERS
    return is_long or any(map(has_too_many_tokens, sentences))
