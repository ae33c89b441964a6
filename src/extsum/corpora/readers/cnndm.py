"""CNN/DailyMail `.story` files, raw or tokenised, with the splits of See et al."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from extsum.corpora.files import suffix_of, walk
from extsum.corpora.records import ABSENT, RawDocument, Record, Skipped
from extsum.errors import InputError
from extsum.text.lines import paragraphs_of
from extsum.text.markers import without_markers

LISTS = {"all_train.txt": "train", "all_val.txt": "valid", "all_test.txt": "test"}
# These archives hold no split lists, so they need not be searched for any.
OFFICIAL = (
    "cnn_stories.tgz",
    "dailymail_stories.tgz",
    "cnn_stories_tokenized.zip",
    "dm_stories_tokenized.zip",
)
ENDINGS = tuple(".!?)'\"`’”")
_HASHED = re.compile(r"[0-9a-f]{40}\.story")
_MARKER = re.compile(r"^[^\S\n]*@highlight[^\S\n]*$", re.MULTILINE)


def read(paths: Sequence[Path], split: str | None, *, tokenized: bool) -> Iterator[Record]:
    splits = {} if split else _listed(paths)
    # Without a list for training, every story that the other two lists omit is for training.
    unlisted_split = "train" if splits and "train" not in splits.values() else None
    absent = dict(splits)
    for entry in walk(paths, _is_story):
        absent.pop(name := entry.path.stem, None)
        story_split = split or splits.get(
            name, unlisted_split if _HASHED.fullmatch(entry.path.name) else None
        )
        if splits and not story_split:
            yield Skipped(name, "in none of the split lists")
            continue
        is_tokenized = tokenized or Path(entry.where).parent.name.endswith("_tokenized")
        article, *highlights = _MARKER.split(entry.text())
        yield RawDocument(
            id=name,
            paragraphs=_lines(article, is_tokenized),
            references=[[line for text in highlights for line in _lines(text, is_tokenized)]],
            split=story_split,
            fields={"publisher": [_publisher(entry.where)]},
            source=entry.where,
        )
    yield from (Skipped(name, ABSENT, listed) for name, listed in absent.items())


def restore(text: str) -> str:
    """Undo the Penn Treebank's codes for brackets and quotes."""
    return without_markers(text, " ").replace("``", '"').replace("''", '"')


def _lines(text: str, tokenized: bool) -> list[str]:
    """Join raw lines, which wrap in mid-sentence. Keep tokenised ones apart, as the paper did."""
    lines = filter(None, map(str.strip, text.split("\n")))
    return [
        restore(line if line.endswith(ENDINGS) else line + (" ." if tokenized else "."))
        for line in (lines if tokenized else paragraphs_of(text, "space"))
    ]


def _publisher(where: str) -> str:
    found = re.findall(r"(?<![a-z])(?:cnn|dm|dailymail)(?![a-z])", where.lower())
    return found[-1].replace("dm", "dailymail") if found else ""


def _is_story(path: PurePosixPath) -> bool:
    return suffix_of(path) == ".story"


def _unofficial(paths: Sequence[Path]) -> list[Path]:
    return [path for path in paths if path.name not in OFFICIAL]


def _listed(paths: Sequence[Path]) -> dict[str, str]:
    """Return the split of each story's name, which is the SHA-1 of its address."""
    splits = {
        hashlib.sha1(address.encode()).hexdigest(): LISTS[entry.path.name]
        for entry in walk(_unofficial(paths), lambda path: path.name in LISTS)
        for address in filter(None, map(str.strip, entry.text().split("\n")))
    }
    if splits and not {"valid", "test"} <= set(splits.values()):
        raise InputError("CNN/DailyMail's splits need both all_val.txt and all_test.txt")
    return splits


def needs_lists(paths: Sequence[Path]) -> bool:
    """Tell whether stories come under their hash names, and without the lists."""
    hashed = len(_unofficial(paths)) < len(paths)

    def wanted(path: PurePosixPath) -> bool:
        nonlocal hashed
        hashed = hashed or bool(_HASHED.fullmatch(path.name))
        return path.name in LISTS

    return not any(walk(_unofficial(paths), wanted)) and hashed
