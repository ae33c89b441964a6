"""One system's answer to the question of position or content, for a reader who knows no terms."""

from collections.abc import Iterator, Mapping

from extsum.analysis.difference import at_most
from extsum.analysis.precision import MIN_DOCUMENTS
from extsum.probes import POSITION_PROBES, phrases
from extsum.probes.following import HALF, MARGIN
from extsum.probes.reading import Reading, Share
from extsum.wording import listed

STEADY = 90  # a system that agrees with itself by so much has no noise worth naming


def headline(reading: Reading, costs: Mapping[str, float] | None, metric_name: str) -> str:
    """`costs` are the points that each probe is shown to cost, or None if no loss was measured."""
    sentences = [*_answer(reading, costs), *on_places(reading), *_whole_parts(reading)]
    # A loss under `shuffle` may be one of neighbours, so no verdict on position rests on it.
    by_order = [probe for probe in POSITION_PROBES if probe in (costs or ())]
    if costs and by_order and reading.position:
        edit, cost = phrases.edit_in_words(by_order[0]), costs[by_order[0]]
        sentences.append(f"{edit} costs it {cost:.1f} points of {metric_name}.")
    return " ".join([*sentences, *_failures(reading)])


def verdict_on(reading: Reading, costs: Mapping[str, float] | None) -> str:
    """Return the headline without its details. It keeps those that its shares could hide."""
    sentences = list(_answer(reading, costs))
    if not (reading.position and reading.position.is_shown):
        sentences += [*on_places(reading), *_whole_parts(reading)]
    return " ".join([*sentences, *_failures(reading)])


def _failures(reading: Reading) -> Iterator[str]:
    if (facts := reading.facts).unanswered:
        yield (
            f"For {facts.unanswered:,} of the {facts.documents:,} documents, a call failed or gave "
            "no summary."
        )


def _answer(reading: Reading, costs: Mapping[str, float] | None) -> Iterator[str]:
    name, limit = reading.name, reading.facts.limit
    if limit:
        yield f"{name} {phrases.reads_only(limit)}."
    if reading.untraced:
        yield f"There is no verdict on {name}, as {phrases.why_untraced(reading)}"
    elif (position := reading.position) and position.row["precision"].documents < MIN_DOCUMENTS:
        advice = position.shortfall(reading.facts.documents).in_words()
        yield f"There is no verdict on {name}. {advice}"
    elif position and reading.content:
        subject = "Within that it" if limit else name
        if reading.has_bias_in_flowing_text and not position.is_shown:
            subject = f"In shuffled text, {'within that it' if limit else name}"
        yield _verdict(reading, subject, position, reading.content)
        yield from _unexplained(reading, position, reading.content)
    elif position:
        yield f"Of 100 picks of {name}, position decides {_figure(position)}."
        yield "It reads too few sentences in both shuffles to tell whether it follows content."
    elif reading.facts.was_shuffled:
        yield f"There is no verdict on {name}, as it picks every sentence that it reads."
    elif reading.part_position:
        yield f"{name} was tested for the order of whole {reading.part}s, and not of sentences."
    elif costs:
        yield f"{name} loses points under {', '.join(costs)}."
    elif costs is not None:
        yield f"No probe is shown to cost {name} points."
    else:
        yield f"{name} was not tested for position or content."


def _verdict(reading: Reading, subject: str, position: Share, content: Share) -> str:
    if _is_drowned(reading, position):
        return (
            f"{subject} is too noisy to tell whether it follows content: asked "
            f"{phrases.how_noisy(reading)}. Of 100 picks, position decides {_figure(position)}."
        )
    first, second = sorted(
        [position, content], key=lambda share: (not share.is_shown, -share.interval.estimate)
    )
    figures = (
        f"of 100 picks, {first.what} decides {_figure(first)}, and {second.what} {_figure(second)}"
    )
    if claim := _claim(first, second):
        return f"{subject} {claim}: {figures}."
    undecided = first if first.size == "unknown" else second
    advice = undecided.shortfall(reading.facts.documents).in_words()
    return f"{subject} may follow position or content, but that is undecided: {figures}. {advice}"


def _is_drowned(reading: Reading, position: Share) -> bool:
    """Noise hides content. It does not hide position, which is pooled over the documents."""
    return reading.is_too_noisy and position.size != "most"


def _claim(first: Share, second: Share) -> str:
    """`first` is the larger share. Return "" if the intervals allow no claim."""
    if first.size == "most":
        more = {"some": f", and partly {second.what}", "little": f", and {second.what} a little"}
        return f"follows mostly {first.what}{more.get(second.size, '')}"
    if first.interval.high + second.interval.high < HALF:
        return "follows neither position nor content in most of its picks"
    if second.size == "some":
        return "follows both position and content"
    if first.is_shown:
        return (
            f"follows {first.what} {'a little' if first.size == 'little' else 'at least in part'}"
        )
    return ""


def _figure(share: Share) -> str:
    """A share that is not shown to be above 0 is given by its bound, and never as nothing."""
    if not share.is_shown and share.interval.high < HALF:
        return at_most(share.interval.high, 0)
    return share.interval.shown()


def _unexplained(reading: Reading, position: Share, content: Share) -> Iterator[str]:
    shares = position.interval, content.interval
    rest = 100 - sum(max(share.estimate, 0) for share in shares)
    if rest < MARGIN or _is_drowned(reading, position):
        return
    causes = []
    if reading.follows_neighbours:
        causes.append("it follows neighbours, picking sentences for what stands next to them")
    if reading.self_agreement < STEADY:
        causes.append(f"it is noisy, and asked {phrases.how_noisy(reading)}")
    if causes:
        yield f"Neither explains about {rest:.0f}: {listed(causes)}."
    elif sum(share.high for share in shares) < 100:
        yield f"Neither explains about {rest:.0f}, which may be noise or the flow of the text."


def _whole_parts(reading: Reading) -> Iterator[str]:
    part, ends, middle = reading.part, reading.first_over_last, reading.middle_lost
    measured = filter(None, [reading.part_position, reading.part_content])
    if shares := [it for it in measured if it.row["precision"].documents >= MIN_DOCUMENTS]:
        figures = ", and ".join(f"{share.what} decides {_figure(share)}" for share in shares)
        yield f"Of 100 picks among whole {part}s, {figures}."
    claims = {
        f"the first {part} wins": ends.low > 0,
        f"the last {part} wins": ends.high < 0,
        f"the middle {part}s are lost": middle.low > 0,
        f"the middle {part}s win": middle.high < 0,
    }
    if shown := [claim for claim, holds in claims.items() if holds]:
        among = ", among those that it reads whole" if reading.facts.limit else ""
        yield f"Whatever the {part}s hold, {listed(shown)}{among}."
    if use := reading.first_with_hidden:
        yield f"With its input limit, it {phrases.uses_first_part(reading, use)}."


def on_places(reading: Reading) -> Iterator[str]:
    reach, within = reading.facts.reach, reading.content_within_reach
    limit = reading.facts.limit
    if reach:
        yield f"It {phrases.never_uses(reach)}."
        if within and within.size == "most":
            yield f"Within that reach, content decides {within.interval.shown()}."
        if not reach.leaves_a_choice:  # that says all
            return
    if biases := reading.biases["shuffle"]:
        yield f"It {phrases.favours_and_neglects(biases, limit)}."
    if moved := reading.biases["slide"]:
        yield f"When only one sentence is moved, it {phrases.favours_and_neglects(moved, limit)}."
    if not (biases or moved) and reading.minds_first_place:
        how = "more" if reading.gain_when_first.estimate > 0 else "less"
        yield f"It uses a sentence {how} often if that comes first."
    if reading.takes_intruders and not any(bias.is_favoured for bias in (*biases, *moved)):
        used = reading.interval("intruder", "uses_intruder").estimate
        yield f"If another text's sentence is put first, it uses that in {used:.0f}% of summaries."
