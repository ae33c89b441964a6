import os
from pathlib import Path

import pytest

from extsum.downloads.cache import locate


def pytest_collection_modifyitems(items):
    """The slow folders go first, so that the workers finish together."""
    items.sort(key=lambda item: item.path.parent.name not in ("docs", "families", "workflow"))


@pytest.fixture(scope="session")
def shared_data():
    if not (folder := os.environ.get("EXTSUM_TEST_DATA")):
        pytest.skip("set EXTSUM_TEST_DATA to the folder of real corpora (docs/development.md)")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def spacy_model():
    return locate("en_core_web_md")
