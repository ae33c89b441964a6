"""The memory and time that a model takes. The figures are measured peaks on a CPU."""

from collections.abc import Callable, Mapping
from typing import Any

from extsum.engine.work import Cost
from extsum.families.kedzie import PLUGIN
from extsum.study.batches import BatchFigures
from extsum.study.fit import Recipe

PAPER_SIZE = 300  # of its GRUs; embeddings are taken to be as wide
FLOAT_MB = 1.3 * 4e-6  # with room for freed blocks that are too small to be used again
WEIGHTS_MB = 100  # at the paper's sizes, with Adam's moments and the best epoch's copy
GAPS_MB = 300  # at those sizes, of the gaps that many epochs of long documents leave
EMBEDDING_COPIES = 10  # of a learned table, for the same reasons, and as each step frees a gradient

Options = Mapping[str, Any]
# The floats that an encoder keeps for each token. Then, at the paper's sizes, the MB of gaps that
# it leaves whatever the batch. Last, the CPU minutes that an epoch takes for each MB of word ids.
ENCODER_COSTS: dict[str, tuple[Callable[[Options], float], float, Callable[[Options], float]]] = {
    "avg": (lambda options: 0, 0, lambda options: 0.002),
    "cnn": (
        lambda options: 100 + 1.1 * _taps(options["filter_maps"]),
        0,
        lambda options: 0.00018 * _taps(options["filter_maps"]),
    ),
    "rnn": (
        lambda options: 330 + 19 * options.get("encoder_size", PAPER_SIZE),
        700,
        lambda options: 1.7 * max(_share_of_products(options), 0.03),
    ),
}
# The same minutes for an extractor of the paper's size. Those that have no size take next to none.
EXTRACTOR_MINUTES = {"rnn": 0.08, "summarunner": 0.1, "cheng-lapata": 0.12, "seq2seq": 0.2}
SMALLEST_SHARE = 0.15  # of those, as a small GRU still takes a step for each sentence
LEARNED_FLOATS = 1000  # more for each token, as its embedding then has a gradient
# For each unit of an extractor's size: the floats of a sentence, and of one place of padding.
EXTRACTOR_FLOATS = {"rnn": (25, 0), "summarunner": (25, 0), "cheng-lapata": (32, 0)}
ATTENTION_FLOATS = (62, 14)  # those of `seq2seq`, which is the dearest
SENTENCE_FLOATS = 3 * PAPER_SIZE  # its vector, with dropout and a gradient


def _taps(filter_maps: list[int]) -> int:
    return sum(width * maps for width, maps in enumerate(filter_maps, 1))


def _share_of_products(options: Options) -> float:
    """Return an RNN encoder's multiplications for a word, as a share of the paper's."""
    size = options.get("encoder_size", PAPER_SIZE)
    return size * (size + options["embedding_size"]) / (2 * PAPER_SIZE**2)


def model_cost(recipe: Recipe, encoder: str, extractor: str) -> Cost:
    """An encoder or an extractor of the user's counts as the dearest."""
    model, embeddings = recipe.model, recipe.model["embeddings"]
    options = {**model["encoder"]["options"], **model["extractor"]["options"]}
    options["embedding_size"] = embeddings.get("random_size") or PAPER_SIZE
    token_floats, gaps_mb, minutes = ENCODER_COSTS.get(encoder, ENCODER_COSTS["rnn"])
    sentence_floats, padding_floats = EXTRACTOR_FLOATS.get(extractor, ATTENTION_FLOATS)
    size = options.get("extractor_size", 0)
    scale = max(size, options.get("encoder_size", 0)) / PAPER_SIZE or 1
    extractor_minutes = EXTRACTOR_MINUTES.get(extractor, EXTRACTOR_MINUTES["seq2seq"])
    if extractor != PLUGIN:
        extractor_minutes *= size and max(size / PAPER_SIZE, SMALLEST_SHARE)
    figures = BatchFigures(
        mb_per_token=FLOAT_MB * (token_floats(options) + LEARNED_FLOATS * embeddings["learned"]),
        mb_per_sentence=FLOAT_MB * (SENTENCE_FLOATS + sentence_floats * size),
        mb_per_padded_sentence=FLOAT_MB * padding_floats * size,
        mb_per_learned_word=FLOAT_MB * EMBEDDING_COPIES * PAPER_SIZE,
        learned_words=embeddings.get("max_vocabulary", 0),
    )
    return Cost(
        more_memory_mb=(WEIGHTS_MB + GAPS_MB) * scale**2 + gaps_mb * scale,
        time_factor=minutes(options) + extractor_minutes,
        estimator="extsum.study.batches:batch_mb",
        figures=figures._asdict(),
    )
