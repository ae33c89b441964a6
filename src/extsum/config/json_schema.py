"""Prints the config's JSON schema, by which editors complete and check its keys."""

import json
from collections.abc import Collection
from typing import Any

from extsum.config.defaults import PRESETS
from extsum.config.formats import PAPER_CORPORA, READ_AS
from extsum.config.schema import Config
from extsum.corpora import READERS
from extsum.oracles import ORACLES
from extsum.text.languages.table import LANGUAGES

Schema = dict[str, Any]
# Functions check these keys, which a schema cannot see.
CHOICES: dict[str, Collection[str]] = {
    "format": READERS,
    "preset": PRESETS,
    "paper_corpus": PAPER_CORPORA,
    "read_as": READ_AS,
    "method": ORACLES,
    "language": LANGUAGES,
}
# These have shorter forms too, such as one path in place of a list for each split.
SEVERAL_FORMS = ("path", "download", "huggingface", "summaries", "filter", "sample", "exclude")
AS_NUMBER = ("implementation", "version", "subset", "revision")  # YAML reads 1.5 as a number
EXPONENT = {"type": "string", "pattern": r"^\d+[eE]-?\d+$"}  # and 1e-4 as text


def schema() -> Schema:
    whole = Config.model_json_schema()
    for part in [whole, *whole["$defs"].values()]:
        part.pop("required", None)  # one file may complete another
        for key, field in part["properties"].items():
            part["properties"][key] = _field(key, field)
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **whole, "title": "extsum"}


def _field(key: str, field: Schema) -> Schema:
    noted = {"description": field.pop("description")} if "description" in field else {}
    default = field.pop("default", None)
    noted |= {} if default is None or isinstance(default, dict) else {"default": default}
    field.pop("title", None)
    forms = field.pop("anyOf", None) or [field]
    if key in CHOICES:
        forms = [{"enum": [*CHOICES[key]]}, *(form for form in forms if form == {"type": "null"})]
    elif key in SEVERAL_FORMS:
        forms = [*forms, {"type": ["string", "number", "array", "object"]}]
    elif key in AS_NUMBER:
        forms = [*forms, {"type": "number"}]
    elif any(form.get("type") == "number" for form in forms):
        forms = [*forms, EXPONENT]
    return (forms[0] if len(forms) == 1 else {"anyOf": forms}) | noted


if __name__ == "__main__":
    print(json.dumps(schema(), indent=1, ensure_ascii=False))
