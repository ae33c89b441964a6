"""A table of named entries that lies outside an `__init__.py`."""

from collections.abc import Mapping
from typing import TypeAlias, TypeVar

Entry = TypeVar("Entry")

# A value with this annotation is no part of its module's hash: see `engine/tables.py`.
NamedEntries: TypeAlias = Mapping[str, Entry]
