"""Typed values as plain JSON, and back, so that a job's function takes what its stage planned."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from types import SimpleNamespace, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints, is_typeddict


def as_plain(value: Any) -> object:
    """The `default` of `json.dumps`. A NamedTuple needs none: it becomes a list."""
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value) if field.init}
    if isinstance(value, set | frozenset):
        return sorted(value)
    if isinstance(value, Enum):
        return value.value
    raise TypeError(f"a {type(value).__name__} cannot be a job's setting")


def call_typed(function: Callable[..., Any], arguments: Mapping[str, object]) -> Any:
    """Call a function or a class, with each argument as the type that it is annotated with."""
    hints = _hints(function, arguments)
    return function(**{name: as_type(hints.get(name), value) for name, value in arguments.items()})


def as_type(kind: Any, value: Any) -> Any:
    """Rebuild dataclasses, NamedTuples, enums, tuples and sets, however deep they lie."""
    origin, inner = get_origin(kind) or kind, get_args(kind)
    if origin in (Union, UnionType):
        return as_type(next((member for member in inner if _fits(member, value)), None), value)
    if not _fits(kind, value) and not (type(value) is dict and _is_record(origin)):
        return value
    if issubclass(origin, Enum):
        return origin(value)
    if hasattr(origin, "_fields") and not isinstance(value, Mapping):
        value = dict(zip(origin._fields, value, strict=True))
    if _is_record(origin):
        return call_typed(origin, value)
    if isinstance(value, Mapping):
        key_kind, item_kind = inner or (None, None)
        keys = map(int, value) if key_kind is int else (as_type(key_kind, key) for key in value)
        return dict(zip(keys, (as_type(item_kind, item) for item in value.values()), strict=True))
    if origin is tuple and inner and inner[-1] is not ...:
        return tuple(as_type(*pair) for pair in zip(inner, value, strict=True))
    items = [as_type(inner[0] if inner else None, item) for item in value]
    return origin(items) if origin in (tuple, set, frozenset) else items


def _is_record(kind: Any) -> bool:
    return is_dataclass(kind) or is_typeddict(kind) or hasattr(kind, "_fields")


def _fits(kind: Any, value: object) -> bool:
    """Tell whether a plain value has the shape of this type. A union means the first that fits."""
    kind = get_origin(kind) or kind
    if not isinstance(kind, type):
        return False
    if issubclass(kind, Enum):
        return value in [member.value for member in kind]
    if type(value) is dict and _is_record(kind):
        return value.keys() <= _names(kind)
    if type(value) is dict:
        return issubclass(kind, Mapping)
    if type(value) is list:
        return issubclass(kind, Iterable) and not issubclass(kind, str | Mapping)
    return False


def _names(record: type) -> set[str]:
    return {name for base in record.__mro__ for name in inspect.get_annotations(base)}


def _hints(function: Callable[..., Any], names: Iterable[str]) -> dict[str, Any]:
    """Only these annotations are evaluated, as others may name what is not imported."""
    if isinstance(function, type) and _is_record(function):
        return get_type_hints(function)
    parameters = inspect.signature(function).parameters
    given = {name: parameters[name].annotation for name in names if name in parameters}
    scope = vars(inspect.getmodule(function))
    return get_type_hints(SimpleNamespace(__annotations__=given), scope)
