"""The config keys that the families add."""

from importlib import import_module
from importlib.util import find_spec

from pydantic.fields import FieldInfo

from extsum.config.fields import Section
from extsum.families import FAMILIES

Fields = dict[str, tuple[object, FieldInfo]]


def family_settings() -> list[type[Section]]:
    modules = [f"{folder}.settings" for folder in FAMILIES.values()]
    return [import_module(module).SETTINGS for module in filter(find_spec, modules)]


def family_keys() -> Fields:
    """Return their fields as `create_model` takes them."""
    fields = (pair for settings in family_settings() for pair in settings.model_fields.items())
    return {name: (field.annotation, field) for name, field in fields}


def family_sections() -> Fields:
    """Return the keys that have keys below them. One system may set those for itself."""
    keys = family_keys().items()
    return {name: pair for name, pair in keys if isinstance(pair[1].default, Section)}
