"""Filling the pages' templates."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from extsum.io.files import write_text
from extsum.report.pages.bibliography import with_names
from extsum.report.pages.saving import attached, grid_files
from extsum.report.tables.grid import group_spans, with_leading_first
from extsum.report.tables.latex import label_of

TEMPLATES = Path(__file__).with_name("templates")


def render(template: str, **values: Any) -> str:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters["with_names"] = with_names
    environment.globals |= {"spans": group_spans, "attached": attached, "grid_files": grid_files}
    environment.globals |= {"label_of": label_of, "with_leading_first": with_leading_first}
    return environment.get_template(template).render(**values)


def write_page(path: Path, template: str, **values: Any) -> None:
    write_text(path, render(template, **values))
