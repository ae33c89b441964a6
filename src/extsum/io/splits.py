"""The names of a corpus's splits."""

FITTING = "fitting"  # stands for the training and the validation split together


def splits_in(name: str) -> tuple[str, ...]:
    return ("train", "valid") if name == FITTING else (name,)
