"""The errors that users are meant to read."""

from collections.abc import Iterable
from difflib import get_close_matches

NO_MEMORY = ("can't allocate memory", "out of memory", "bad_alloc")


class InputError(ValueError):
    """A file, setting or argument cannot be used. The message says which, and why."""


def is_out_of_memory(error: BaseException | None) -> bool:
    # On a CPU, torch raises a plain RuntimeError.
    says_so = any(words in str(error) for words in NO_MEMORY)
    return isinstance(error, MemoryError) or (isinstance(error, RuntimeError) and says_so)


def suggest(name: str, known: Iterable[str]) -> str:
    """Return the second half of a message about an unknown name."""
    known = sorted(known)
    if close := get_close_matches(name, known, n=1):
        return f"did you mean {close[0]!r}?"
    return f"choose from {', '.join(known)}" if known else "there are none"
