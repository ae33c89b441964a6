"""Systems: what a name such as `avg-rnn+no-nouns` means."""

import re
from dataclasses import dataclass, field, replace
from typing import Literal

from extsum.common.errors import InputError, suggest
from extsum.config.defaults import ABLATIONS, Layer
from extsum.config.loading import given, merge
from extsum.config.schema import Config
from extsum.evaluation.baselines import BASELINES
from extsum.models.encoders import ENCODERS
from extsum.models.extractors import EXTRACTORS


@dataclass(frozen=True)
class System:
    head: str  # the name without variants
    kind: Literal["baseline", "oracle", "model"]
    method: str = ""  # a baseline's
    encoder: str = ""
    extractor: str = ""
    learned: bool = False
    ablation: str = ""
    shuffled: bool = False
    variants: tuple[str, ...] = ()  # those written after the head, in one fixed order
    layer: Layer = field(default_factory=dict)  # over the corpus's settings

    @property
    def name(self) -> str:
        return "+".join([self.head, *self.variants])


def tag_sets(config: Config) -> dict[str, list[str]]:
    return ABLATIONS | {name: sorted(tags) for name, tags in config.ablations.items()}


class Catalogue:
    """The built-in systems and the user's."""

    def __init__(self, config: Config) -> None:
        self._variants = ["learned", *(f"no-{name}" for name in tag_sets(config)), "shuffled"]
        self._heads = {name: System(name, "baseline", name) for name in BASELINES}
        self._heads["oracle"] = System("oracle", "oracle")
        tables = {"encoders": ENCODERS, "extractors": EXTRACTORS, "ablations": ABLATIONS}
        for part, built_in in tables.items():
            if taken := set(getattr(config, part)) & set(built_in):
                raise InputError(f"{part}.{taken.pop()}: that name is built in; choose another")
        for encoder in [*ENCODERS, *config.encoders]:
            for extractor in [*EXTRACTORS, *config.extractors]:
                name = f"{encoder}-{extractor}"
                self._heads[name] = System(name, "model", encoder=encoder, extractor=extractor)
        for name, own in config.systems.items():
            if name in self._heads:
                raise InputError(f"systems.{name}: that name is built in; choose another")
            if own.base is None:
                raise InputError(
                    f"systems.{name}.base: name the system to start from, as in avg-rnn"
                )
            base = self.find(own.base, f"systems.{name}.base")
            layer = {key: value for key, value in given(own).items() if key != "base"}
            self._heads[name] = replace(
                base, head=name, variants=(), layer=merge(base.layer, layer)
            )

    def find(self, name: str, where: str) -> System:
        head, *variants = re.split(r"\s*\+\s*", name)
        if head not in self._heads:
            raise InputError(f"{where}: unknown system {head!r}; {suggest(head, self._heads)}")
        system = self._heads[head]
        for variant in variants:
            if variant not in self._variants:
                hint = suggest(variant, self._variants)
                raise InputError(f"{where}: unknown variant {variant!r} in {name!r}; {hint}")
            system = _vary(system, variant, f"{where}: {name!r}")
        return replace(system, variants=tuple(v for v in self._variants if v in variants))


def _vary(system: System, variant: str, where: str) -> System:
    if system.kind != "model":
        raise InputError(f"{where} is not trained, so it cannot be +{variant}")
    if variant == "learned":
        return replace(system, learned=True)
    if variant == "shuffled":
        return replace(system, shuffled=True)
    if system.ablation:
        raise InputError(f"{where} has two ablations; define one tag set under `ablations`")
    return replace(system, ablation=variant.removeprefix("no-"))
