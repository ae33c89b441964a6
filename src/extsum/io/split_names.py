"""What people call the three splits."""

import re

SPLIT_NAMES = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["valid", "validation", "val", "dev", "development"], "valid"),
    **dict.fromkeys(["test", "testing"], "test"),
}


def split_in_name(name: str) -> str | None:
    """Return the split that a path such as `data/validation-00001.parquet` names, if any."""
    for part in reversed(name.lower().split("/")):
        found = {SPLIT_NAMES[word] for word in re.findall("[a-z]+", part) if word in SPLIT_NAMES}
        if len(found) == 1:
            return found.pop()
    return None
