from collections import Counter

import pytest

from extsum.corpora.splits import Stub, assign_splits
from extsum.errors import InputError

SHARES = {"valid": 0.1, "test": 0.2}


def stubs(splits):
    return [Stub(i, split, i, None, 0) for i, split in enumerate(splits)]


def assigned(given, seed=1):
    assign_splits(given, SHARES, seed)
    return {stub.id: stub.split for stub in given}


@pytest.mark.parametrize(
    ("given", "sizes"),
    [
        ([None] * 100, {"train": 70, "valid": 10, "test": 20}),
        ([None] * 3, {"train": 1, "valid": 1, "test": 1}),
        (["train"] * 50 + ["test"], {"train": 45, "valid": 5, "test": 1}),
        (["train"] * 50 + ["valid"], {"train": 50, "valid": 1}),
        (["test"] * 5, {"test": 5}),
    ],
)
def test_sizes(given, sizes):
    assert Counter(assigned(stubs(given)).values()) == sizes


def test_splits_follow_the_seed_and_not_the_order():
    first = assigned(stubs([None] * 100))
    assert assigned(stubs([None] * 100)[::-1]) == first
    assert assigned(stubs([None] * 100), seed=2) != first


def test_copies_and_groups_stay_together():
    # In each three, the first two share a text and the last two a group.
    given = [Stub(i, None, i - (i % 3 == 1), f"g{i // 3}" if i % 3 else None, 0) for i in range(90)]
    splits = assigned(given)
    assert all(splits[i] == splits[i - i % 3] for i in range(90))
    assert Counter(splits.values()) == {"train": 63, "valid": 9, "test": 18}


def test_a_split_for_only_some_documents_is_an_error():
    with pytest.raises(InputError, match="such as 1, have none"):
        assigned(stubs(["train", None]))
