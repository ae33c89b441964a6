import io
import logging
from functools import partial
from types import SimpleNamespace

import pytest

from extsum.engine.supervision.forecast import Expected
from extsum.engine.terminal.screens import Screen
from extsum.engine.terminal.timeline import Count, Guess, Timeline, count_in_log, spoken
from extsum.io import progress
from extsum.study.plan import StudyPlan
from extsum.study.running.opening import timeline_of

TRAIN = Guess("train", "news", 0, 10)


def timeline(jobs, cores=2, shares=None):
    guesses = {str(number): guess for number, guess in enumerate(jobs)}

    def count_of(name):
        return Count((shares or {}).get(name, 0))

    return Timeline(guesses, cores, lambda corpus, most: 2, count_of)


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


def test_a_training_on_a_part_of_the_corpus_is_guessed_by_that_part():
    curve = {"systems": ["avg-rnn"], "train_sizes": [100]}
    corpora = {"news": {"format": "cnndm"}}
    plan = StudyPlan(
        {"run": {"corpora": ["news"]}, "corpora": corpora, "experiments": {"curve": curve}}
    )

    def seconds(system):
        job = plan.job("train", {"corpus": "news", "system": system, "seed": "1"})
        forecast = SimpleNamespace(running={job.name: job}, expected=lambda name: Expected())
        return timeline_of(plan, forecast, 1).seconds_left(0)

    assert seconds("avg-rnn@size-100") < seconds("avg-rnn") / 100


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


def test_a_running_jobs_count_reaches_the_screen_and_the_estimate(tmp_path, monkeypatch, caplog):
    clock = iter([0, 30, 60])
    monkeypatch.setattr(progress, "monotonic", lambda: next(clock))
    caplog.set_level(logging.INFO, "extsum")
    counter = progress.Progress("answers", 4800)
    for _ in range(2):
        counter.advance(600)
    (tmp_path / "asking.log").write_text(caplog.text)
    guesses = dict.fromkeys(["asking", "silent"], Guess("probe", "news", 1, 0))
    line = Timeline(guesses, 2, lambda corpus, most: 0, partial(count_in_log, tmp_path))
    for job in guesses:
        line.start(job, 0)
    assert line.counts() == {"asking": (1200, 4800, "answers")}
    assert line.seconds_left(60) == pytest.approx(180)
    screen = Screen(shown := io.StringIO(), True)
    screen.console.print(screen._bars(line))
    assert "asking: 1,200 of 4,800 answers" in shown.getvalue()
