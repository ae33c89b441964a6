"""The settings of a trained run."""

from typing import Any


def upgraded_settings(stored: dict[str, Any]) -> dict[str, Any]:
    """Fill in what version 0.1.0 did not write. Any other JSON file stays as it is."""
    if "family" in stored or not stored.keys() >= {"model", "task", "text"}:
        return stored
    model = stored["model"]
    if model["encoder"]["name"] == "pretrained" and "class" not in model["encoder"]:
        family, model = "pretrained", model | {"pretrained_precision": "float32"}
    elif model["extractor"]["name"] == "neusum" and "class" not in model["extractor"]:
        family = "neusum"
    else:
        family = "kedzie"
    text = {"language": None, "trigram_blocking": False} | stored["text"]
    return stored | {"family": family, "model": model, "text": text, "weights_sha256": None}
