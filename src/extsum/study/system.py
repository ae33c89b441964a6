"""A summariser, apart from any corpus. Its fields decide what happens, and its name is a label."""

from dataclasses import dataclass, field, replace
from enum import StrEnum

from extsum.config.defaults import Layer
from extsum.study.view import Ablation


class Kind(StrEnum):
    BASELINE = "baseline"
    MODEL = "model"  # trained by the study
    ORACLE = "oracle"  # it reads the references, so it competes with no other system
    OUTSIDE = "outside"  # it ran elsewhere, and chose its own length


@dataclass(frozen=True)
class Component:
    """An encoder or an extractor."""

    name: str
    title: str = ""  # as Kedzie et al.'s tables call it, if they have it
    simplest: bool = False  # the other choices for this part are held against it


@dataclass(frozen=True)
class Variant:
    """What the endings of a name such as `avg-rnn+learned+shuffled` ask for."""

    learned: bool = False
    ablation: Ablation | None = None
    shuffled: bool = False
    blocking: bool = False

    def endings(self) -> list[str]:
        """Return them in one fixed order, so that equal variants get equal names."""
        endings = [
            self.learned and "learned",
            self.ablation and self.ablation.label,
            self.shuffled and "shuffled",
            self.blocking and "blocking",
        ]
        return [ending for ending in endings if isinstance(ending, str)]


@dataclass(frozen=True)
class Arm:
    """How an experiment varies a model's training."""

    corpus: str = ""  # where it is trained, if not where it is scored
    size: int = 0  # of its training set; 0 is all of it
    sweep: str = field(default="", compare=False)  # the experiment whose grid tunes it
    grid: tuple[Layer, ...] = field(default=(), hash=False)  # by keys with dots

    def ending(self) -> str:
        parts = [
            self.corpus and f"from-{self.corpus}",
            self.size and f"size-{self.size}",
            self.sweep and f"sweep-{self.sweep}",
        ]
        return "".join(f"@{part}" for part in parts if part)


@dataclass(frozen=True)
class System:
    """Two systems are equal if they do the same, whatever they are called."""

    base_name: str = field(compare=False)  # without the endings
    family: str
    kind: Kind
    method: str = ""  # which of its family's systems it is
    encoder: Component | None = None
    extractor: Component | None = None
    variant: Variant = Variant()
    arm: Arm = Arm()
    lacks: str = ""  # a kind of signal that it does without, and that it has otherwise
    sentences: int = 0  # how many it picks, whatever the budget; 0 follows the budget
    seeded: bool = False  # another seed gives other summaries
    is_lead: bool = False  # it takes the opening sentences
    # How it is built settles whether it follows position or content.
    is_yardstick: bool = field(default=False, compare=False)
    reads_vectors: bool = False  # it looks its words up in the corpus's `vectors`
    curves: tuple[str, ...] = ()  # other columns of its learning curve that deserve a plot
    settings: Layer = field(default_factory=dict, hash=False)  # laid over the corpus's
    defaults: Layer = field(default_factory=dict, hash=False)  # laid under the corpus's
    options: Layer = field(default_factory=dict, hash=False)  # for the user's own class
    title: str = field(default="", compare=False)  # as a paper's table calls it
    built_in: bool = field(default=True, compare=False)
    # The part of `variant` that is spelt in the name. A user's system may inherit the rest.
    named_variant: Variant = field(default=Variant(), compare=False)

    @property
    def name(self) -> str:
        return self.name_without_arm + self.arm.ending()

    @property
    def name_without_arm(self) -> str:
        return "+".join([self.base_name, *self.named_variant.endings()])

    @property
    def shown_name(self) -> str:
        """Its title in a paper's table, where it has one."""
        return self.title if self.title and self.standard else self.name

    def without_blocking(self) -> "System":
        """Blocking comes after training, so this system's models are those of the returned one."""
        return replace(self, named_variant=replace(self.named_variant, blocking=False))

    @property
    def has_endings(self) -> bool:
        return self.named_variant != Variant()

    @property
    def is_whole(self) -> bool:
        """Tell whether nothing was taken from it to see what that is worth."""
        return not (self.lacks or self.variant.ablation or self.variant.shuffled or self.arm.size)

    @property
    def standard(self) -> bool:
        """Tell whether it is a built-in system, as it comes."""
        return self.built_in and not self.has_endings and self.arm == Arm()
