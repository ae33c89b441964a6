"""The config keys that the families add."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from extsum.config.fields import Section
from extsum.families import FAMILIES


def family_keys() -> dict[str, Any]:
    """Return the fields of each family's `settings.SETTINGS`, as `create_model` takes them."""
    modules = [f"{folder}.settings" for folder in FAMILIES.values()]
    return {
        name: (field.annotation, field)
        for module in filter(find_spec, modules)
        for name, field in import_module(module).SETTINGS.model_fields.items()
    }


def family_sections() -> dict[str, Any]:
    """Return the keys that have keys below them. One system may set those for itself."""
    keys = family_keys().items()
    return {name: pair for name, pair in keys if isinstance(pair[1].default, Section)}
