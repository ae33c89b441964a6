"""The probe `shuffle-parts`, on systems whose truth is known. docs/probes.md has its rates."""

import os
import random
from functools import cache
from itertools import accumulate, chain

import numpy as np
import pytest

import extsum
from extsum.api.probe import Asked, choose_scoring, measure
from extsum.api.probe_documents import edits_for
from extsum.api.probe_systems import named_systems, open_systems
from extsum.probes import POSITION_PROBES
from extsum.probes.whole_parts import FOLLOWING_PARTS
from extsum.report.figures.from_rows import following_figure
from extsum.report.pages.probe_cases import shown_cases
from extsum.text.document import Document, Part
from extsum.text.layout import spans
from tests.probes.made_up import by_content, row_of, uneven
from tests.probes.planted import by_chance, by_content_among, draw, lead

STUDIES = int(os.environ.get("EXTSUM_TEST_STUDIES", "6"))
# The numbers of parts, and of sentences in each.
SHAPES = {
    "articles": ((2, 2, 3, 3, 4, 5, 6), range(4, 15)),
    "unequal": ((1, 2, 3, 4, 5, 8), (1, 1, 2, 3, 10, 40)),
    "meetings": (range(100, 200), (1, 1, 1, 2, 8)),
}
KINDS = ("part_position", "part_content", "first_or_last_part", "middle_parts", "hidden_parts")


@cache
def sentence_pool():
    return list(dict.fromkeys(chain(*uneven(100, words=(4, 4)))))


def clusters(count, shape="articles", seed=0):
    rng, (numbers, lengths), found = random.Random(seed), SHAPES[shape], []
    kind = "turns" if shape == "meetings" else "documents"
    for number in range(count):
        *starts, end = accumulate(rng.choices(lengths, k=rng.choice(numbers)), initial=0)
        parts = tuple(Part(start, "", kind) for start in starts)
        found.append(
            Document(str(number), rng.sample(sentence_pool(), end), parts=parts, unit=number)
        )
    return found


def probed(system, documents, probes=("shuffle-parts",), seed=0, **options):
    edits, names = edits_for(documents, probes, 2, seed)
    scoring = choose_scoring("full", None, "en", (), None, None)
    return measure(
        open_systems(named_systems(system), None, None, seed, options),
        edits,
        names,
        scoring,
        Asked("", seed, 2),
    )


def effects(result):
    """Return the sign of each finding that claims something about parts."""
    found = (it for it in result.findings if it["kind"] in KINDS and it["verdict"] == "effect")
    return {it["kind"]: np.sign(it["estimate"]) for it in found}


def shares(result):
    return [row_of(result, metric, "shuffle-parts")["score"] for metric in FOLLOWING_PARTS]


def first_only(sentences, parts):
    return by_content_among(sentences, parts[0][1])


def last_only(sentences, parts):
    return by_content_among(sentences, parts[-1][1])


def all_but_the_middle(sentences, parts):
    kept = (span for n, (_, span) in enumerate(parts) if abs((n + 0.5) / len(parts) - 0.5) > 0.19)
    return by_chance(sentences, list(chain(*kept)))


def best_article(sentences, parts):
    return by_chance(sentences, max((s for _, s in parts), key=lambda s: draw(sentences[s[0]])))


def any_article(sentences, parts):
    return by_chance(sentences, parts[int(draw(*sentences) * len(parts))][1])


@pytest.mark.parametrize("shape", ["articles", "unequal"])
@pytest.mark.parametrize(
    ("system", "right", "figures", "words"),
    [
        (first_only, {"part_position": 1, "first_or_last_part": 1}, [100, 0], "first article wins"),
        (last_only, {"part_position": 1, "first_or_last_part": -1}, [100, 0], "last article wins"),
        (all_but_the_middle, {"part_position": 1, "middle_parts": 1}, [], "articles are lost"),
        (by_content, {"part_content": 1}, [0, 100], "what the articles hold decides"),
        (best_article, {"part_content": 1}, [0, 100], "what the articles hold decides"),
        (by_chance, {}, [0, 0], "the order of the articles decides at most"),
    ],
)
def test_a_planted_system_gets_its_finding_and_no_other(shape, system, right, figures, words):
    result = probed(system, clusters(200, shape, seed=1))
    assert effects(result) == right
    assert words in result.headline
    for metric, figure in zip(FOLLOWING_PARTS, figures, strict=False):
        row = row_of(result, metric, "shuffle-parts")
        assert row["score_low"] - 1 <= figure <= row["score_high"] + 1


def test_the_share_of_position_is_linear():
    def mixed(sentences, parts):
        return (first_only if draw(*sentences) < 0.3 else best_article)(sentences, parts)

    assert shares(probed(mixed, clusters(400))) == pytest.approx([30, 70], abs=8)


def test_a_meeting_has_a_first_turn_and_a_middle_among_hundreds():
    meetings = clusters(30, "meetings")
    assert effects(probed(first_only, meetings)) == {"part_position": 1, "first_or_last_part": 1}
    assert effects(probed(all_but_the_middle, meetings)) == {"part_position": 1, "middle_parts": 1}


def test_an_input_limit_is_told_apart_from_a_preference():
    result = probed(by_content, clusters(200), max_words=80)
    assert effects(result) == {"part_content": 1, "hidden_parts": 1}
    assert "With its input limit, it uses the first article 1." in result.headline
    assert effects(probed(by_content, clusters(60), max_words=16)) == {"hidden_parts": 1}


def test_two_parts_have_no_middle_and_one_part_is_left_out():
    documents = [it for it in clusters(200, "unequal") if len(it.parts) < 3]
    result = probed(last_only, documents)
    assert not any("middle" in metric for metric in result.table["metric"])
    pairs = sum(len(it.parts) == 2 for it in documents)
    assert row_of(result, "follows_part_slot", "shuffle-parts")["documents"] == pairs
    assert f"{len(documents) - pairs} of the {len(documents)} documents were" in str(result)


def test_it_joins_by_itself_and_has_a_plot_and_cases():
    texts = [
        [
            " ".join(it.sentences[span.start : span.stop])
            for _, span in spans(it.parts, len(it.sentences))
        ]
        for it in clusters(30)
    ]
    result = extsum.probe(last_only, [" ||||| ".join(text) for text in texts], language="en")
    assert "the last article wins" in result.headline
    figure = following_figure(result.table, ["last_only"])
    assert [axes.patches[0].get_width() for axes in figure.axes[2:]] == pytest.approx(
        [100, 0], abs=5
    )
    edited = shown_cases(result.cases.to_dicts())
    breaks = {
        it["probe"]: sum(bool(line["part"]) for line in it["cases"][0]["sides"][1]["sentences"])
        for it in edited
    }
    assert breaks == {"shuffle": 0, "shuffle-parts": len(texts[0])}


def test_it_leaves_no_trace_where_there_are_no_parts():
    documents = [Document(it.id, it.sentences, unit=it.unit) for it in clusters(25)]
    joined, alone = (
        probed(by_content, documents, p) for p in (POSITION_PROBES, POSITION_PROBES[:5])
    )
    assert joined.table.equals(alone.table)
    assert str(joined) == str(alone)
    assert "parts" not in str(joined)
    with pytest.raises(extsum.InputError, match="needs documents with two or more"):
        probed(by_content, documents)


@pytest.mark.parametrize("shape", SHAPES)
def test_false_alarms_are_rare(shape):
    """Each system is held against the findings that are false of it."""
    of_place = ["part_position", "first_or_last_part", "middle_parts"]
    false = {
        by_content: of_place,
        best_article: of_place,
        by_chance: [*of_place, "part_content"],
        any_article: [*of_place, "part_content"],
        all_but_the_middle: ["first_or_last_part", "part_content"],
        lead: ["middle_parts", "part_content"],
    }
    alarms = {kind: [] for kind in (*KINDS[:4], "any")}
    for seed in range(STUDIES // 5 if shape == "meetings" else STUDIES):
        documents = clusters((20, 50, 100)[seed % 3], shape, seed)
        for system, kinds in false.items():
            found = effects(probed(system, documents, seed=seed))
            for kind in kinds:
                alarms[kind].append(kind in found)
            alarms["any"].append(not found.keys().isdisjoint(kinds))
    rates = {kind: round(float(np.mean(raised)), 3) for kind, raised in alarms.items()}
    print(f"\n{shape}: {rates}")
    assert max(rates.values()) <= 0.06
