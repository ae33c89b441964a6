"""Filling the pages' templates."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from extsum.common.files import write_text

TEMPLATES = Path(__file__).with_name("templates")


def write_page(path: Path, template: str, **values: Any) -> None:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters["spans"] = _spans
    write_text(path, environment.get_template(template).render(**values))


def _spans(header: Sequence[tuple[str, str]]) -> list[tuple[str, int]]:
    spans = [
        (group, len(list(columns))) for group, columns in groupby(group for group, _ in header)
    ]
    return spans if any(group for group, _ in spans) else []
