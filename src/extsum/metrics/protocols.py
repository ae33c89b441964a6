"""How summaries are measured: the budget, ROUGE's settings, and the three named protocols."""

from dataclasses import dataclass
from importlib.metadata import version
from typing import NamedTuple

from extsum import __version__
from extsum.errors import InputError, suggest
from extsum.text.languages.table import ENGLISH, LANGUAGES

ROUGE_METRICS = tuple(f"rouge{kind}_{part}" for kind in "12L" for part in "rpf")
DEFAULT_WORDS = 100


@dataclass(frozen=True)
class Budget:
    """The length of a summary. Zero means no limit of that kind."""

    words: int = 0
    sentences: int = 0


@dataclass(frozen=True)
class Rouge:
    """The flags of ROUGE-1.5.5 (-m, -s, -l, -f B), or Google's library in its place."""

    stem: bool = False
    drop_stopwords: bool = False
    words: int = 0
    best_reference: bool = False
    google: bool = False
    verbatim: bool = False  # texts come as they were given, and not from `text.prepare`
    language: str = ENGLISH

    def __post_init__(self) -> None:
        if self.google and not LANGUAGES[self.language].is_perl:
            raise InputError(
                "the protocol rouge-score keeps only a-z and 0-9, so it cannot score "
                f"{self.language}. Choose the protocol full."
            )

    def signature(self) -> str:
        language = LANGUAGES[self.language]
        tool = {"impl": f"rouge-score-{version('rouge-score')}" if self.google else "rouge-1.5.5"}
        if not language.is_perl:
            tool = {
                "impl": "rouge-unicode",
                "language": language.code,
                "tokens": language.tokeniser,
            }
        fields = tool | {
            "stem": "yes" if self.stem and (language.is_perl or language.stemmer) else "no",
            "stopwords": "removed" if self.drop_stopwords and language.has_stopwords else "kept",
            "limit": shown_limit(self.words, self.language),
            "refs": "best" if self.best_reference or self.google else "pooled",
            "text": "verbatim" if self.verbatim else "split+unmarked",
            "extsum": __version__,
        }
        return "|".join(f"{name}:{value}" for name, value in fields.items())


def shown_limit(words: int, language: str) -> str:
    return f"{words}{'-characters' * bool(LANGUAGES[language].segmenter)}" if words else "none"


class Objective(NamedTuple):
    """The sum of ROUGE-N recall or F1 over N from `lowest` to `highest`, cut at `words`."""

    lowest: int
    highest: int
    f1: bool
    words: int = 0


@dataclass(frozen=True)
class Protocol:
    drop_stopwords: bool
    cut: bool
    f1: bool
    label_orders: tuple[int, int]
    google: bool = False

    @property
    def leading_metric(self) -> str:
        return "rouge2_f" if self.f1 else "rouge2_r"

    def rouge(self, budget: Budget, language: str = ENGLISH) -> Rouge:
        limit = self._limit(budget)
        return Rouge(True, self.drop_stopwords, limit, google=self.google, language=language)

    def label_objective(self, budget: Budget) -> Objective:
        return Objective(*self.label_orders, self.f1, self._limit(budget))

    def validation_objective(self, budget: Budget) -> Objective:
        return Objective(2, 2, self.f1, self._limit(budget))

    def _limit(self, budget: Budget) -> int:
        return budget.words if self.cut else 0


PROTOCOLS = {
    "paper": Protocol(drop_stopwords=True, cut=True, f1=False, label_orders=(1, 1)),
    "full": Protocol(drop_stopwords=False, cut=False, f1=True, label_orders=(1, 2)),
    "rouge-score": Protocol(
        drop_stopwords=False, cut=False, f1=True, label_orders=(1, 2), google=True
    ),
}


def default_protocol(budget: Budget) -> str:
    return "paper" if budget.words else "full"


def find_protocol(name: str) -> Protocol:
    if name not in PROTOCOLS:
        raise InputError(f"unknown protocol {name!r}; {suggest(name, PROTOCOLS)}")
    return PROTOCOLS[name]


def count_or_zero(name: str, value: int | None) -> int:
    """Check an optional limit, and return 0 for None, which is how kernels say no limit."""
    if value is not None and not (isinstance(value, int) and 0 < value < 2**31):
        raise InputError(f"{name} must be a whole number from 1 to {2**31 - 1:,}, not {value!r}")
    return value or 0
