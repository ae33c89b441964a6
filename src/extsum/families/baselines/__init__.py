"""Untrained systems: each scores a document's sentences, given its id, a seed and its language."""

BASELINES = {
    "lead": "extsum.families.baselines.lead:lead",
    "random": "extsum.families.baselines.chance:chance",
    "textrank": "extsum.families.baselines.textrank:textrank",
}
ABOUT = {
    "lead": "takes a document's opening sentences",
    "random": "takes sentences in a random order",
    "textrank": "takes the sentences that are most like the others, by TextRank [@mihalcea2004]",
}
SEEDED = ("random",)
LIBRARIES = {"random": ("numpy",), "textrank": ("scipy",)}
