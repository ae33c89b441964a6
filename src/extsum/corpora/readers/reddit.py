"""The personal stories of Ouyang et al. (2017), with Kedzie's split."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from extsum.corpora.files import suffix_of, walk
from extsum.corpora.records import RawDocument, Record, Skipped

SPLIT_SEED = 3242342
SUMMARIES = {"abstractive": ".abstractive", "extractive": ".majority"}


def read(
    paths: Sequence[Path], split: str | None, *, summaries: Sequence[str], encoding: str
) -> Iterator[Record]:
    endings = {".story", *(SUMMARIES[kind] for kind in summaries)}
    stories: list[RawDocument] = []
    references: dict[str, dict[str, str]] = defaultdict(dict)
    for entry in walk(paths, lambda path: suffix_of(path) in endings):
        name, text = entry.path.stem, entry.text(encoding)
        if entry.suffix == ".story":
            lines = re.sub(r"\*{4,}", " ", text).splitlines()
            stories.append(RawDocument(name, lines, [], source=entry.where))
        else:
            references[name][entry.where] = text

    stories.sort(key=lambda story: str(story.id))
    random.Random(SPLIT_SEED).shuffle(stories)
    valid, test = round(0.05 * len(stories)), round(0.1 * len(stories))
    splits = ["train"] * (len(stories) - valid - test) + ["valid"] * valid + ["test"] * test
    for story, drawn_split in zip(stories, splits, strict=True):
        story.split = split or drawn_split
        story.references = [text for _, text in sorted(references.pop(str(story.id), {}).items())]
        yield story
    for name in sorted(references):
        yield Skipped(name, "summary without a document", split)
