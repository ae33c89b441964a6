"""How long a system's summaries are, in words that a reader understands."""

from extsum.metrics.protocols import Budget
from extsum.study.evaluation import Evaluation
from extsum.study.system import Kind


def budget_in_words(budget: Budget) -> str:
    if budget.words:
        return f"{budget.words} words"
    return f"{budget.sentences} sentence{'s' * (budget.sentences > 1)}" if budget.sentences else ""


def length_of(evaluation: Evaluation) -> str:
    """Say what ends its summaries."""
    budget = Budget() if evaluation.system.kind == Kind.OUTSIDE else evaluation.selection.budget
    if labelling := evaluation.labelling:
        budget = Budget(labelling.search.words, labelling.search.sentences)
    return budget_in_words(budget) or "its own length"
