import json

import jsonschema
import pytest
import yaml

from extsum.config.json_schema import schema
from tests.docs.blocks import blocks_in
from tests.docs.reader import SHIPPED, config_of
from tests.studies import ROOT

STORED = json.loads((ROOT / "workflow/schemas/config.schema.json").read_bytes())
VALIDATOR = jsonschema.Draft202012Validator(STORED)


def test_the_stored_schema_is_current():
    assert schema() == STORED, "run `make docs`"


def test_it_accepts_every_config_that_is_shipped_or_shown():
    default = yaml.safe_load((ROOT / "config.yaml").read_bytes())
    for config in (default, *SHIPPED.values(), *map(config_of, blocks_in("yaml"))):
        VALIDATOR.validate(config)


@pytest.mark.parametrize(
    "config",
    [{"trainig": {}}, {"training": {"epochs": "many"}}, {"corpora": {"a": {"format": "x"}}}],
)
def test_it_marks_a_mistake(config):
    assert not VALIDATOR.is_valid(config)
