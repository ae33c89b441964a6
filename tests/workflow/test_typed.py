"""Settings reach a job's function as the types that its stage planned."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, StrEnum
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypedDict

import pytest

from extsum.engine.typed import as_plain, as_type, call_typed


class Side(StrEnum):
    LEFT = "left"


class Level(Enum):
    HIGH = 2


class Pair(NamedTuple):
    side: Side
    count: int = 0


class Entry(TypedDict):
    pair: Pair


@dataclass(frozen=True)
class Tree:
    pairs: tuple[Pair, ...] = ()
    below: "Tree | None" = None
    levels: Mapping[int, Level] = field(default_factory=dict)

    @cached_property
    def size(self):
        return len(self.pairs)


@dataclass
class Leaf:
    name: str


def sent(value):
    return json.loads(json.dumps(value, default=as_plain))


@pytest.mark.parametrize(
    ("kind", "value"),
    [
        (Tree, Tree((Pair(Side.LEFT, 1),), Tree(), {3: Level.HIGH})),
        (Sequence[Tree | Leaf], [Leaf("a"), Tree()]),
        (dict[Side, list[Pair]], {Side.LEFT: [Pair(Side.LEFT)]}),
        (tuple[Side, int], (Side.LEFT, 1)),
        (frozenset[str], frozenset({"a"})),
        (Entry | None, {"pair": Pair(Side.LEFT)}),
        (Pair | None, None),
        (Side | str, "right"),
        (Literal["a"] | list[Side], "a"),
        (dict[str, Any], {"a": [1, {"b": None}]}),
    ],
)
def test_a_value_comes_back_as_it_was(kind, value):
    assert repr(as_type(kind, sent(value))) == repr(value)


def test_what_a_value_has_cached_is_no_setting():
    tree = Tree()
    assert tree.size == 0
    assert sent(tree) == sent(Tree())


def test_only_the_annotations_of_given_arguments_are_read():
    def function(pair: "Pair", path: Path, other: "Unknown" = None, **rest):  # noqa: F821
        return pair, path, rest

    found = call_typed(function, {"pair": ["left", 2], "path": Path("a"), "more": [1]})
    assert repr(found) == repr((Pair(Side.LEFT, 2), Path("a"), {"more": [1]}))


def test_a_setting_that_a_type_lacks_is_an_error():
    with pytest.raises(TypeError, match="colour"):
        as_type(Leaf, {"name": "a", "colour": "red"})
