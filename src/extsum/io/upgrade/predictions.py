"""The metadata of a system's predictions."""

from typing import Any

ORACLE_CODE = ("predict-oracle", ":predict_oracle")  # how its name ended in 0.1.0 and in 0.2.0


def upgraded_metadata(stored: dict[str, Any]) -> dict[str, Any]:
    """Up to version 0.2.0, only the name of its code told an oracle's predictions."""
    return {"by_oracle": any(name.endswith(ORACLE_CODE) for name in stored["key"]["code"])} | stored
