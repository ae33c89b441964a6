"""With `TINY=1` the same code runs on very little, which shows only that it works."""

import os
from typing import TypeVar

T = TypeVar("T")
IS_TINY = os.environ.get("TINY") == "1"


def sized(full: T, tiny: T) -> T:
    return tiny if IS_TINY else full


REPEATS, WARM_UPS = sized(3, 1), sized(1, 0)
