"""Systems that need no training: each scores a document's sentences, given its id and a seed."""

BASELINES = {
    "lead": "extsum.evaluation.baselines.lead:lead",
    "random": "extsum.evaluation.baselines.chance:chance",
    "textrank": "extsum.evaluation.baselines.textrank:textrank",
}
SEEDED = ("random",)
