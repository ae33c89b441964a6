"""Systems: what a name such as `avg-rnn+no-nouns` means."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from extsum.common.errors import InputError, suggest
from extsum.config.defaults import ABLATIONS, NEUSUM, Layer
from extsum.config.loading import given, merge
from extsum.config.schema import Config
from extsum.evaluation.baselines import BASELINES
from extsum.models import NETWORKS
from extsum.models.encoders import ENCODERS
from extsum.models.extractors import EXTRACTORS
from extsum.oracles import NEWSROOM_SEARCHES, ORACLES


@dataclass(frozen=True)
class System:
    head: str  # the name without variants
    kind: Literal["baseline", "oracle", "model", "outside"]
    method: str = ""  # a baseline's
    encoder: str = ""
    extractor: str = ""
    learned: bool = False
    ablation: str = ""
    shuffled: bool = False
    summaries: str | dict[str, str] = ""  # an outside system's file, or one for each corpus
    adaptive: bool = False
    most: int = 0  # a number of sentences in place of the budget
    variants: tuple[str, ...] = ()  # those written after the head, in one fixed order
    layer: Layer = field(default_factory=dict)  # over the corpus's settings
    defaults: Layer = field(default_factory=dict)  # under them

    @property
    def name(self) -> str:
        return "+".join([self.head, *self.variants])

    def summaries_of(self, corpus: str) -> str | None:
        return self.summaries.get(corpus) if isinstance(self.summaries, dict) else self.summaries


def tag_sets(config: Config) -> dict[str, list[str]]:
    return ABLATIONS | {name: sorted(tags) for name, tags in config.ablations.items()}


class Catalogue:
    """The built-in systems and the user's."""

    def __init__(self, config: Config) -> None:
        self._variants = [
            "learned",
            *(f"no-{name}" for name in tag_sets(config)),
            "shuffled",
            "blocking",
        ]
        self._heads = {name: System(name, "baseline", name) for name in BASELINES}
        self._heads["oracle"] = System("oracle", "oracle")
        self._heads |= {system.head: system for system in (*map(_oracle, ORACLES), *_neusums())}
        tables: dict[str, Iterable[str]] = {
            "encoders": ENCODERS,
            "extractors": EXTRACTORS | NETWORKS,
            "ablations": ABLATIONS,
        }
        for part, built_in in tables.items():
            if taken := set(getattr(config, part)) & set(built_in):
                raise InputError(f"{part}.{taken.pop()}: that name is built in; choose another")
        for encoder in [*ENCODERS, *config.encoders]:
            for extractor in [*EXTRACTORS, *config.extractors]:
                name = f"{encoder}-{extractor}"
                self._heads[name] = System(name, "model", encoder=encoder, extractor=extractor)
        for name, own in config.systems.items():
            if self._head(name):
                raise InputError(f"systems.{name}: that name is built in; choose another")
            if own.summaries:
                if own.model_fields_set != {"summaries"}:
                    raise InputError(f"systems.{name}: an outside system has only `summaries`")
                self._heads[name] = System(name, "outside", summaries=own.summaries)
                continue
            if own.base is None:
                raise InputError(
                    f"systems.{name}.base: name the system to start from, as in avg-rnn, "
                    "or give `summaries`"
                )
            base = self.find(own.base, f"systems.{name}.base")
            layer = {key: value for key, value in given(own).items() if key != "base"}
            if unread := layer.keys() - _sections(base):
                raise InputError(f"systems.{name}.{unread.pop()}: {own.base} has no use for it")
            self._heads[name] = replace(
                base, head=name, variants=(), layer=merge(base.layer, layer)
            )

    def find(self, name: str, where: str) -> System:
        head, *variants = re.split(r"\s*\+\s*", name)
        if not (system := self._head(head)):
            raise InputError(f"{where}: unknown system {head!r}; {suggest(head, self._heads)}")
        for variant in variants:
            if variant not in self._variants:
                hint = suggest(variant, self._variants)
                raise InputError(f"{where}: unknown variant {variant!r} in {name!r}; {hint}")
            system = _vary(system, variant, f"{where}: {name!r}")
        return replace(system, variants=tuple(v for v in self._variants if v in variants))

    def _head(self, name: str) -> System | None:
        """A number after `lead`, `neusum` or an oracle's method is its number of sentences."""
        if name in self._heads or not (found := re.fullmatch(r"(.+)-([1-9]\d?)", name)):
            return self._heads.get(name)
        stem, count = found[1], int(found[2])
        if stem == "lead":
            return replace(self._heads[stem], head=name, most=count)
        if stem in ("neusum", "neusum-adaptive"):
            return replace(self._heads[stem], head=name, layer={"neusum": {"steps": count}})
        if stem.startswith("oracle-") and (method := stem.removeprefix("oracle-")) in ORACLES:
            return replace(_oracle(method, count), head=name)
        return None


def _sections(system: System) -> set[str]:
    """The settings that a system reads."""
    if system.kind != "model":
        return {"oracle"} if system.kind == "oracle" else set()
    return {"model", "training", "oracle"} | ({"neusum"} & {system.extractor})


def _oracle(method: str, sentences: int | None = None) -> System:
    """A search with its own defaults, whatever the corpus's `oracle` is."""
    settings = {
        "method": method,
        "order": None,
        "measure": None,
        "window": None,
        "sentences": sentences or NEWSROOM_SEARCHES.get(method, {}).get("sentences"),
    }
    if method == "greedy-within":  # so that `exact` bounds it under any protocol
        settings |= {"order": 1, "measure": "recall"}
    return System(f"oracle-{method}", "oracle", layer={"oracle": settings})


def _neusums() -> Iterator[System]:
    for suffix in ("", "-adaptive"):
        yield System(
            f"neusum{suffix}",
            "model",
            encoder="rnn",
            extractor="neusum",
            adaptive=bool(suffix),
            defaults=NEUSUM | {"oracle": {"method": f"forward{suffix}"}},
        )


def _vary(system: System, variant: str, where: str) -> System:
    if variant == "blocking":
        if system.kind not in ("model", "baseline"):
            raise InputError(f"{where} ranks no sentences, so it cannot be +blocking")
        return replace(system, layer=system.layer | {"trigram_blocking": True})
    if system.kind != "model":
        raise InputError(f"{where} is not trained, so it cannot be +{variant}")
    if variant == "learned":
        if system.encoder == "pretrained":
            raise InputError(f"{where} has a frozen encoder, so it cannot be +learned")
        return replace(system, learned=True)
    if variant == "shuffled":
        return replace(system, shuffled=True)
    if system.ablation:
        raise InputError(f"{where} has two ablations; define one tag set under `ablations`")
    return replace(system, ablation=variant.removeprefix("no-"))
