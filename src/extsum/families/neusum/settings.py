"""NeuSum's keys in the config."""

from typing import Annotated, Literal

from pydantic import Field

from extsum.config.fields import Count, Positive, Probability, Section
from extsum.oracles.options import HIGHEST_ORDER


class NeuSumSection(Section):
    steps: Annotated[Count, Field(le=100)] = 3
    """The sentences that `neusum` picks, and the most that `neusum-adaptive` does."""
    history: Literal["model", "oracle"] = "model"
    """Whose picks training follows: its own (the study's way) or the oracle's (Zhou's)."""
    target: Literal["oracle", "human"] = "oracle"
    """What the reward compares with: the oracle's extract, or the human summary."""
    order: Annotated[Count, Field(le=HIGHEST_ORDER)] = 1
    """The n-gram order of the reward, a ROUGE F1."""
    temperature: Positive = 20.0
    """τ, which multiplies the normalised gains."""
    document_dropout: Probability = 0.2
    """After the document-level encoder."""


class NeuSumKeys(Section):
    neusum: NeuSumSection = NeuSumSection()


SETTINGS = NeuSumKeys
