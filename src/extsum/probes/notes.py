"""What a system's probes left untested, and what limits them."""

from collections.abc import Mapping

from extsum.analysis.difference import Row
from extsum.probes import POSITION_PROBES, SHUFFLE_PARTS
from extsum.probes.edits import REPEAT
from extsum.probes.measures import Facts
from extsum.probes.whole_parts import WITH_HIDDEN

NOTABLE = 0.01  # the least share of ties that is mentioned
MOST_TROUBLES = 5


def notes_on(rows: Mapping[tuple[str | None, str], Row], facts: Facts, metric: str) -> list[str]:
    """`rows` are by probe and metric."""
    tested, notes = {probe for probe, _ in rows}, []
    usual = (probe for probe in POSITION_PROBES if probe != SHUFFLE_PARTS or facts.part_kinds)
    expected = dict.fromkeys([*usual, *facts.declined])
    if missing := [probe for probe in expected if probe not in tested]:
        notes.append(f"Not tested: {', '.join(missing)}.")
    if not tested - {None, REPEAT, *POSITION_PROBES}:
        notes.append("No probe that changes words was run, such as scramble or no-nouns.")
    if (None, metric) not in rows:
        notes.append("There are no references, so no loss was measured.")
        notes += [
            f"Under {probe} it keeps to its sentences by {row['score']:z.0f} of 100."
            for (probe, name), row in rows.items()
            if name == "keeps_sentences"
        ]
    if facts.limit:
        notes.append(
            "The losses and the sources include what its input limit hid. The shares of position "
            "and content, and the places, count only what it read."
        )
    if (SHUFFLE_PARTS, WITH_HIDDEN) in rows:
        row = rows.get((SHUFFLE_PARTS, "follows_part_slot"))
        notes.append(
            f"Under {SHUFFLE_PARTS}, only parts that it read to their end are compared, and it "
            f"read two or more in {row['documents'] if row else 0:,} document(s)."
        )
    if facts.tied >= NOTABLE:
        notes.append(
            f"Equal scores decided {facts.tied:.0%} of its summaries. Here a hash of the "
            "sentences breaks such ties; outside the probes, position does."
        )
    if row := rows.get((REPEAT, "agrees_with_itself")):
        notes.append(
            f"It may sample. Asked twice about one text, it agrees with itself by "
            f"{row['score']:z.0f} of 100."
        )
    if (row := rows.get((None, "unaligned"))) and any(facts.untraced.values()):
        most = max((share for probe, share in facts.untraced.items() if probe), default=None)
        probed = "" if most is None else f", and up to {most:.1%} under the probes"
        notes.append(f"{row['score']:.1f}% of its sentences have no source in the text{probed}.")
    notes += [
        f"{count:,} of the {facts.documents:,} documents were too short or unfit for {probe}."
        for probe, count in facts.declined.items()
        if count
    ]
    return notes + [
        f"Trouble with the answers for {len(set(ids)):,} document(s): {trouble} "
        f"(id {', '.join(list(dict.fromkeys(ids))[:3])})."
        for trouble, ids in list(facts.troubles.items())[:MOST_TROUBLES]
    ]
