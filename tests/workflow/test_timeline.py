import pytest

from extsum.engine.terminal.timeline import Guess, Timeline, spoken

TRAIN = Guess("train", "news", 0, 10)


def timeline(jobs, cores=2, shares=None):
    guesses = {str(number): guess for number, guess in enumerate(jobs)}
    return Timeline(guesses, cores, lambda corpus: 2, lambda name: (shares or {}).get(name, 0))


def test_cores_share_the_jobs_but_not_one_job():
    assert timeline([TRAIN] * 10).seconds_left(0) == 100
    assert timeline([TRAIN, Guess("report", "", 5, 0)], cores=32).seconds_left(0) == 25


@pytest.mark.parametrize("seconds", [4, 20, 400])
def test_after_a_tenth_of_the_jobs_a_wrong_guess_no_longer_counts(seconds):
    line = timeline([TRAIN] * 100, cores=1)
    for number in range(10):
        line.start(str(number), number * seconds)
        line.finish(str(number), (number + 1) * seconds)
    assert line.seconds_left(10 * seconds) == pytest.approx(90 * seconds, rel=0.1)


def test_a_long_job_tells_its_pace_before_it_ends():
    line = timeline([TRAIN], shares={"0": 0.1})
    line.start("0", 0)
    assert line.seconds_left(1000) == pytest.approx(9000)


def test_a_job_that_is_tried_again_counts_once():
    line = timeline([TRAIN])
    line.start("0", 0)
    line.fail("0")
    line.start("0", 5)
    line.finish("0", 9)
    assert (line.seconds_left(9), line.done["train"]) == (0, 1)


def test_times_are_in_the_unit_that_suits_them():
    assert [*map(spoken, [45, 600, 7200, 400_000])] == ["45 s", "10 min", "2.0 h", "5 days"]


def test_a_pace_on_one_corpus_is_only_half_believed_of_another():
    line = timeline([TRAIN] * 100 + [TRAIN._replace(dataset="papers")] * 100, cores=1)
    for number in range(100):
        line.start(str(number), number * 5)
        line.finish(str(number), (number + 1) * 5)
    assert line.seconds_left(500) == pytest.approx(100 * 10, rel=0.05)  # between 5 and 20 each
