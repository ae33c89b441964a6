"""What a model can see: nouns cannot matter if they have no vectors."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import polars as pl

from extsum.io.arrays import map_arrays, ragged
from extsum.io.frames import save_frame
from extsum.io.storage import Output, read_blocks, read_table

CHUNK = 2**22  # tokens


def analyse(
    *,
    words: Mapping[str, Mapping[str, Mapping[str, Path]]],
    tags: Mapping[str, list[Path]],
    coverage: list[Output],
    ablated: list[Output],
    ablations: Mapping[str, list[str]],
) -> None:
    """`words` holds the `ids` and the `vocabulary` of each split of each corpus."""
    covered, removed = [], []
    for corpus, splits in words.items():
        tokens: Counter[str] = Counter()
        known: Counter[str] = Counter()
        for split, files in splits.items():
            counts = _count(files["ids"], files["vocabulary"], tags.get(corpus, []), split)
            tokens.update(counts[0])
            known.update(counts[1])
        covered += [
            (corpus, tag, count, count / tokens["all"], known[tag] / count)
            for tag, count in tokens.most_common()
        ]
        for name, hidden in ablations.items() if corpus in tags else ():
            share = sum(tokens[tag] for tag in hidden) / tokens["all"]
            share_of_vectors = sum(known[tag] for tag in hidden) / max(known["all"], 1)
            removed.append((corpus, name, " ".join(hidden), share, share_of_vectors))
    columns = ["corpus", "tag", "tokens", "share", "with_vector"]
    save_frame(coverage, pl.DataFrame(covered, columns, orient="row"))
    texts = dict.fromkeys(["corpus", "ablation", "tags"], pl.String)
    shares = dict.fromkeys(["share", "share_of_vectors"], pl.Float64)
    save_frame(ablated, pl.DataFrame(removed, texts | shares, orient="row"))


def _count(
    path: Path, vocabulary: Path, shards: Sequence[Path], split: str
) -> tuple[Counter[str], Counter[str]]:
    """Count all tokens, and those with a vector, under `all` and under each tag."""
    ids = map_arrays(path)["tokens"]
    has_vector = read_table(vocabulary, ["vector"])[0].to_numpy() > 0
    chunks = (ids[start : start + CHUNK] for start in range(0, len(ids), CHUNK))
    tokens = Counter(all=len(ids))
    known = Counter(all=sum(int(has_vector[chunk].sum()) for chunk in chunks))
    start = 0
    for block in read_blocks(shards, ["tags"], split) if shards else []:
        tags = ragged(block["tags"])[0].dictionary_encode()
        names, codes = tags.dictionary.to_pylist(), tags.indices.to_numpy()
        found = has_vector[ids[start : start + len(codes)]]
        tokens.update(dict(zip(names, np.bincount(codes).tolist(), strict=True)))
        known.update(dict(zip(names, np.bincount(codes[found]).tolist(), strict=False)))
        start += len(codes)
    return tokens, known
