import random
from collections import Counter, defaultdict

import pytest

from extsum import InputError
from extsum.corpora.splits import Stub, assign_folds


def stubs(count, rng):
    """Some are near copies of another, and some are in groups."""
    for number in range(count):
        group = rng.choice([None, f"g{rng.randrange(count // 3)}"])
        original = rng.choice([number] * 9 + [rng.randrange(count)])
        yield Stub(number, "test", number, group, number, original=original)


@pytest.mark.parametrize("seed", range(10))
def test_groups_and_near_copies_stay_together_in_every_fold(seed):
    rng = random.Random(seed)
    assign_folds(found := list(stubs(200, rng)), folds := rng.randint(2, 10), 0.1, seed)
    roles = defaultdict(set)
    for stub in found:
        assert stub.fold not in stub.validates
        for key in filter(None, [stub.group, f"text {stub.original}"]):
            roles[key].add((stub.fold, stub.validates))
    assert all(len(one) == 1 for one in roles.values())
    sizes = Counter(stub.fold for stub in found)
    assert sorted(sizes) == list(range(1, folds + 1))
    assert max(sizes.values()) - min(sizes.values()) <= 1
    for fold, size in sizes.items():
        valid = sum(fold in stub.validates for stub in found)
        assert 0 <= valid - round(0.1 * (200 - size)) < 15


def test_folds_follow_the_seed_and_not_the_order_of_the_files():
    def dealt(order, seed):
        found = [Stub(n, "test", n, None, 0, original=place) for place, n in enumerate(order)]
        assign_folds(found, 3, 0.1, seed)
        return {stub.id: (stub.fold, stub.validates) for stub in found}

    assert dealt(range(30), 0) == dealt(range(29, -1, -1), 0) != dealt(range(30), 1)


def test_folds_validate_on_different_documents():
    assign_folds(found := [Stub(n, "test", n, None, 0, original=n) for n in range(50)], 5, 0.1, 0)
    assert Counter(len(stub.validates) for stub in found) == {0: 30, 1: 20}


def test_a_fold_with_nothing_to_validate_on_is_refused():
    with pytest.raises(InputError, match="only one text or group"):
        assign_folds([Stub(n, "test", n, None, 0, original=n) for n in range(3)], 2, 0.1, 0)
