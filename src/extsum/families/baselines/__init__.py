"""Systems that need no training: each scores a document's sentences, given its id and a seed."""

BASELINES = {
    "lead": "extsum.families.baselines.lead:lead",
    "random": "extsum.families.baselines.chance:chance",
    "textrank": "extsum.families.baselines.textrank:textrank",
}
SEEDED = ("random",)
LIBRARIES = {"random": ("numpy",), "textrank": ("rouge-metric", "scipy")}
