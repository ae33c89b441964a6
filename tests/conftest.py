import os
from pathlib import Path

import pytest

from extsum.io.downloads.cache import locate


def pytest_collection_modifyitems(items):
    """The slow folders go first, so that the workers finish together."""
    items.sort(key=lambda item: item.path.parent.name not in ("docs", "families", "workflow"))


def pytest_make_parametrize_id(val, argname):
    """Workers must collect the same ids, and the bytes of an archive hold the time of day."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture(scope="session")
def shared_data():
    if not (folder := os.environ.get("EXTSUM_TEST_DATA")):
        pytest.skip("set EXTSUM_TEST_DATA to the folder of real corpora (docs/development.md)")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def spacy_model():
    return locate("en_core_web_md")
