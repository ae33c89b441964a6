"""The names of a corpus's splits."""

TRAIN_AND_VALID = "fitting"  # stands for the training and the validation split together


def splits_in(name: str) -> tuple[str, ...]:
    return ("train", "valid") if name == TRAIN_AND_VALID else (name,)
