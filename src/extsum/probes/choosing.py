"""From the names of probes to their functions, a user's own among them."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from numbers import Integral
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from extsum.errors import InputError, suggest
from extsum.probes import PROBES
from extsum.probes.edits import FOREIGN, REPEAT, Change, Probe, ProbeContext
from extsum.text.document import Document


def choose_probes(
    names: Sequence[str],
    ablations: Mapping[str, Sequence[str]],
    own: Mapping[str, Callable[..., Any]],
    splitter: Callable[[], Path],
) -> list[Probe]:
    """`ablations` are tags by a probe's name. Only those need the pipeline of `splitter`."""

    if taken := sorted(own.keys() & {*PROBES, *ablations, REPEAT}):
        raise InputError(f"{taken[0]} is the name of a built-in probe. Rename yours.")

    @cache
    def masker() -> Any:
        from extsum.probes.words import Masker

        return Masker(splitter())

    def find(name: str) -> Probe:
        if name in own:
            return Probe(name, partial(_users_probe, name, own[name]))
        if name in ablations:
            return Probe(name, masker().probe(ablations[name]))
        if name not in PROBES:
            known = [*PROBES, *ablations, *own]
            raise InputError(f"unknown probe {name!r}; {suggest(name, known)}")
        return Probe(name, resolve_name(PROBES[name][0]), PROBES[name][1])

    return list(map(find, dict.fromkeys(names)))


def _users_probe(
    name: str, function: Callable[..., Any], document: Document, context: ProbeContext
) -> Iterator[Change]:
    """It takes the sentences and, if it is random, a `random.Random`."""
    parameters = inspect.signature(function).parameters.values()
    required = [given for given in parameters if given.default is given.empty]
    is_random = sum(given.kind == given.POSITIONAL_OR_KEYWORD for given in required) > 1
    for _ in range(context.draws if is_random else 1):
        items = function(list(document.sentences), *[context.rng] * is_random)
        if items is not None and len(items):
            yield _change_of(name, items, document)


def _change_of(name: str, items: Sequence[Any], document: Document) -> Change:
    numbers = {
        sentence: number for number, sentence in reversed(list(enumerate(document.sentences)))
    }
    origins: list[int] = []
    texts: list[str | None] = []
    for item in [None] if isinstance(items, str) else items:
        pair: Any = item if isinstance(item, tuple) and len(item) == 2 else (item, None)
        number, new = pair
        is_number = isinstance(number, Integral) and 0 <= int(number) < len(document.sentences)
        if is_number and (new is None or (isinstance(new, str) and new.strip())):
            origin, text = int(number), new and " ".join(new.split())
        elif isinstance(item, str) and item.strip():
            origin = numbers.get(item, FOREIGN)
            text = None if item in numbers else " ".join(item.split())
        else:
            raise InputError(
                f"the probe {name} must return a list of sentences, of their numbers from 0, or of "
                f"pairs of both; for the document {document.id!r} it gave {str(items)[:60]!r}"
            )
        origins.append(origin)
        texts.append(text)
    return Change(origins, texts if any(texts) else None)
