"""The sentences and parts of sentences that both a system's findings and its headline use."""

from collections.abc import Sequence

from extsum.analysis.difference import Interval
from extsum.probes import PROBES
from extsum.probes.reach import Reach
from extsum.probes.reading import Bias, Reading
from extsum.wording import listed

MUCH_UNREAD = 0.4  # of the sentences. What is left is then only a text's opening


def edit_in_words(probe: str) -> str:
    return PROBES[probe][2] if probe in PROBES else f"The probe {probe}"


def favours_and_neglects(biases: Sequence[Bias], limit: Reach | None) -> str:
    """Such as "favours the opening, and neglects the middle and the end"."""
    places = {
        "always takes": [bias.place for bias in biases if bias.is_always],
        "favours": [bias.place for bias in biases if bias.is_favoured and not bias.is_always],
        "neglects": [bias.place for bias in biases if not bias.is_favoured],
    }
    *others, last = (f"{verb} {listed(names)}" for verb, names in places.items() if names)
    phrase = ", ".join([*others, f"and {last}" if others else last])
    return f"{phrase} of what it reads" if limit else phrase


def _unread(reach: Reach) -> str:
    return f"{min(reach.unread, 0.99):.0%}"  # it reads something, however long the text


def reads_only(limit: Reach) -> str:
    part = "the opening of a text" if limit.unread >= MUCH_UNREAD else "part of a long text"
    return (
        f"reads only {part}: about the first {float(f'{limit.words:.2g}'):,.0f} words, which "
        f"leaves out {_unread(limit)} of the sentences"
    )


def never_uses(reach: Reach) -> str:
    never, none = ("hardly ever", "almost no") if reach.strays else ("never", "no")
    part = "second half" if abs(reach.unread - 0.5) < 0.03 else f"last {_unread(reach)}"
    claim = f"{never} uses the {part} of a text"
    if not reach.unit.place:
        return claim
    words = "" if reach.unit.measures_input else f", which ends near word {reach.words:,.0f}"
    return f"{claim}: {none} pick lies past {reach.unit.place.format(reach.edge)}{words}"


def uses_first_part(reading: Reading, use: Interval) -> str:
    return f"uses the first {reading.part} {use.shown('', 2)} times as often as chance would"


def hid(limit: Reach) -> str:
    return f"Its input limit hid {_unread(limit)} of the sentences."


def why_untraced(reading: Reading) -> str:
    return (
        f"{reading.untraced:.0%} of its summaries' sentences cannot be traced to a source in the "
        "text. It may write in another language or script, too freely, or about something else."
    )


def how_noisy(reading: Reading) -> str:
    agreement = max(reading.self_agreement, 0)
    return f"twice about one text, it agrees with itself by only {agreement:.0f} of 100"
