"""The one place where a name such as `avg-rnn+no-nouns` is parsed."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from extsum.config.defaults import ABLATIONS
from extsum.config.loading import given
from extsum.config.merging import merge
from extsum.config.schema import Config, SystemSection
from extsum.errors import InputError, suggest
from extsum.study.family import families
from extsum.study.system import Kind, System, Variant
from extsum.study.view import Ablation


def refuse_collisions(key: str, names: Iterable[str], taken: Iterable[str] = ()) -> None:
    """Names become paths, and the disks of macOS and Windows ignore letter case."""
    seen = {name.casefold(): name for name in taken}
    for name in names:
        if (other := seen.setdefault(name.casefold(), name)) != name:
            raise InputError(
                f"{key}.{name}: it differs from {other!r} only in letter case, so on some disks "
                "the two would share their files; choose another name"
            )


class Catalogue:
    """The built-in systems and the user's."""

    def __init__(self, config: Config) -> None:
        if taken := sorted(config.ablations.keys() & ABLATIONS.keys()):
            raise InputError(f"ablations.{taken[0]}: that name is built in; choose another")
        refuse_collisions("ablations", config.ablations, ABLATIONS)
        tag_sets = ABLATIONS | {name: sorted(tags) for name, tags in config.ablations.items()}
        ablations = (Ablation(name, tuple(tags)) for name, tags in tag_sets.items())
        self.ablations = {ablation.label: ablation for ablation in ablations}
        # What each ending changes in a Variant.
        self._endings: dict[str, dict[str, Any]] = {
            **{name: {name: True} for name in ("learned", "shuffled", "blocking")},
            **{label: {"ablation": ablation} for label, ablation in self.ablations.items()},
        }
        self._systems: dict[str, System] = {}
        self._by_lower_case: dict[str, str] = {}
        offered = [system for family in families().values() for system in family.systems(config)]
        for system in sorted(offered, key=lambda system: not system.built_in):
            self._add(system)
        for name, section in config.systems.items():
            if not any(system.base_name == name and not system.built_in for system in offered):
                self._add(self._derived(name, section))

    def find(self, name: str, where: str) -> System:
        """`where` is the place in the config, for an error's message."""
        base_name, *endings = re.split(r"\s*\+\s*", name)
        if not (base := self._base(base_name)):
            hint = suggest(base_name, self._systems)
            raise InputError(f"{where}: unknown system {base_name!r}; {hint}")
        variant, named = base.variant, Variant()
        for ending in endings:
            if ending not in self._endings:
                hint = suggest(ending, self._endings)
                raise InputError(f"{where}: unknown variant {ending!r} in {name!r}; {hint}")
            change = self._endings[ending]
            if "ablation" in change and variant.ablation:
                raise InputError(
                    f"{where}: {name!r} has two ablations; define one tag set under `ablations`"
                )
            variant, named = replace(variant, **change), replace(named, **change)
        system = replace(base, variant=variant, named_variant=named)
        try:
            _check_variant(system)
        except InputError as error:
            raise InputError(f"{where}: {name!r} {error}") from None
        return system

    def _add(self, system: System) -> None:
        name = system.base_name
        if self._base(name):
            if system.built_in:  # such as the encoders a and a-b with the extractors b-c and c
                raise InputError(f"encoders, extractors: two pairs of them are called {name!r}")
            raise InputError(f"systems.{name}: that name is built in; choose another")
        numbered = self._base(name.lower())
        other = (
            numbered.base_name if numbered else self._by_lower_case.setdefault(name.lower(), name)
        )
        refuse_collisions("systems", [name], [other])
        self._systems[name] = system

    def _base(self, name: str) -> System | None:
        """A number after some built-in names is a number of sentences."""
        if name in self._systems or not (found := re.fullmatch(r"(.+)-([1-9]\d?)", name)):
            return self._systems.get(name)
        if not (stem := self._systems.get(found[1])) or not stem.built_in:
            return None
        system = families()[stem.family].with_length(stem, int(found[2]))
        return replace(system, base_name=name) if system else None

    def _derived(self, name: str, section: SystemSection) -> System:
        if section.base is None:
            raise InputError(
                f"systems.{name}.base: name the system to start from, as in avg-rnn, "
                "or give `ranker`, `summaries`, `function`, `huggingface`, `endpoint` or `run`"
            )
        base = self.find(section.base, f"systems.{name}.base")
        layer = {key: value for key, value in given(section).items() if value is not None}
        del layer["base"]
        if unread := sorted(layer.keys() - set(families()[base.family].sections)):
            raise InputError(f"systems.{name}.{unread[0]}: {section.base} has no use for it")
        return replace(
            base,
            base_name=name,
            named_variant=Variant(),
            title="",
            built_in=False,
            settings=merge(base.settings, layer),
        )


def _check_variant(system: System) -> None:
    if system.variant.blocking and system.kind not in (Kind.MODEL, Kind.BASELINE):
        raise InputError("ranks no sentences, so it cannot be +blocking")
    for_training = replace(system.variant, blocking=False).endings()
    if for_training and system.kind != Kind.MODEL:
        raise InputError(f"is not trained, so it cannot be +{for_training[0]}")
    families()[system.family].check_variant(system)
