"""Untrained systems. Each is a `Ranker`."""

BASELINES = {
    "lead": "extsum.families.baselines.lead:Lead",
    "random": "extsum.families.baselines.chance:Chance",
    "textrank": "extsum.families.baselines.textrank:TextRank",
}
ABOUT = {
    "lead": "takes a document's opening sentences",
    "random": "takes sentences in a random order",
    "textrank": "takes the sentences that are most like the others, by TextRank [@mihalcea2004]",
}
SEEDED = ("random",)
LIBRARIES = {"random": ("numpy",), "textrank": ("scipy",)}
