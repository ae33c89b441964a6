"""Comparisons in plain sentences, which claim no more than the judge allows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from extsum.analysis.answers import Finding, some_models
from extsum.analysis.caveats import doubts_about, still_improving
from extsum.analysis.difference import Difference, Interval, at_most
from extsum.analysis.explaining.stored import Analyses
from extsum.analysis.grouping import Group, groups_in
from extsum.analysis.judge import Pair, judge
from extsum.analysis.metric_names import metric_name
from extsum.analysis.precision import MIN_DOCUMENTS, Shortfall
from extsum.analysis.scores import ComparedScores
from extsum.analysis.significance import MIN_SEEDS
from extsum.analysis.sweeps import read_grid
from extsum.study.contrast import ARM_TOPICS, POSITION_OR_CONTENT, Topic
from extsum.wording import listed

# The question, and its answer if the score is worse, better, or the same within the margin.
CLAIMS = {
    Topic.SHUFFLE: (
        "position matters",
        "Position matters",
        "Shuffling helps",
        "Position does not matter",
    ),
    Topic.ABLATION: ("{} matter", "{} matter", "Removing {} helps", "{} do not matter"),
    Topic.SIGNAL: (
        "{control} gains from {}",
        "{control} gains from {}",
        "{control} does better without {}",
        "{control} does not need {}",
    ),
    Topic.LEARNED: (
        "learning the embeddings helps",
        "Learning the embeddings hurts",
        "Learning the embeddings helps",
        "Learning the embeddings does not matter",
    ),
    Topic.ENCODER: (
        "the {} encoder beats averaging",
        "Averaging beats the {} encoder",
        "The {} encoder beats averaging",
        "The {} encoder does about as well as averaging",
    ),
    Topic.EXTRACTOR: (
        "the {} extractor beats the RNN extractor",
        "The RNN extractor beats {}",
        "The {} extractor beats the RNN extractor",
        "The {} extractor does about as well as the RNN extractor",
    ),
    Topic.SIZE: (
        "more than {} training documents help",
        "More than {} training documents help",
        "Training on only {} documents is better",
        "{} training documents are enough",
    ),
    Topic.TRANSFER: (
        "training on {} is as good as training here",
        "Training on {} is worse than training here",
        "Training on {} is better than training here",
        "Training on {} is as good as training here",
    ),
    Topic.SWEEP: (
        "the sweep finds better settings",
        "The sweep's winner is worse than the settings as given",
        "The sweep finds better settings",
        "The sweep finds nothing better",
    ),
    Topic.SYSTEM: (
        "{} beats {control}",
        "{control} beats {}",
        "{} beats {control}",
        "{} does about as well as {control}",
    ),
}
VARIANTS = (Topic.SHUFFLE, Topic.ABLATION, Topic.LEARNED, *ARM_TOPICS)


def findings_in(
    compared: Sequence[ComparedScores], analyses: Analyses, choices: Mapping[str, Sequence[Path]]
) -> list[Finding]:
    """`compared` are one corpus's. `choices` are the files of the sweeps, by evaluation."""
    groups, findings = groups_in(compared), []
    for group in groups:
        improving = still_improving(group, analyses)
        metric, doubts = group.scores.comparison.metric, doubts_about(group, analyses, improving)
        pair = group.scores.pair(group.contrasts, metric, group.comparisons(len(groups)), doubts)
        (difference,) = judge([pair])
        remarks = [pair.documents.subset, difference.left_out]
        if is_marked := difference.verdict == "undecided" and _is_marked(group, pair):
            remarks.append("Its table, which is corrected for fewer comparisons, marks it.")
        if group.topic == Topic.SWEEP:
            grid = read_grid(choices[group.contrasts[0].tested.label])
            chosen = (point.spelled_out() for point in grid if point.chosen)
            remarks.insert(0, f"The sweep chose {'; or in other folds '.join(chosen)}.")
        found = _finding(group, difference, remarks)
        findings.append(replace(found, undertrained=tuple(improving), is_marked=is_marked))
    return findings


def _is_marked(group: Group, pair: Pair) -> bool:
    has_controls = group.scores.comparison.controls is not None
    is_row = (has_controls or group.topic == Topic.BEST) and len(group.contrasts) == 1
    return is_row and judge([replace(pair, comparisons=group.in_table)])[0].verdict == "effect"


def _finding(group: Group, difference: Difference, remarks: list[str]) -> Finding:
    comparison, margin = group.scores.comparison, group.scores.criteria.margin
    change = _change(
        group.topic, group.subject, group.tested, group.controls, comparison.experiment
    )
    signature = group.scores.signatures[comparison.metric]
    metric = metric_name(comparison.metric, signature, optional=comparison.optional)
    question, worse, better, negligible = (
        template.format(group.subject, control=group.controls[0])
        for template in CLAIMS.get(group.topic, CLAIMS[Topic.SYSTEM])
    )
    whose = f" for {some_models(group.controls)}" * (group.topic in VARIANTS)
    if difference.outcome == "bounded" and not difference.is_identical:
        claim, change = f"{change} {_bound(group.topic, difference.gain)}", "It"
        remarks = [*remarks, f"Whether {question} is undecided."]
    else:
        claim = {
            "worse": worse + whose,
            "better": better + whose,
            "negligible": negligible + whose,
            "void": f"Whether {question}{whose} is void here",
        }.get(difference.outcome, f"Cannot tell whether {question}{whose}")
        if difference.is_identical and not difference.void:
            is_sweep = group.topic == Topic.SWEEP
            claim = "The sweep changes nothing" if is_sweep else "Nothing to compare"
            claim += whose
        if group.topic == Topic.ABLATION:
            claim = claim[0].upper() + claim[1:]
    detail = [_size(group, difference, change, metric), *remarks, *_reasons(difference, margin)]
    return Finding(
        group.topic,
        comparison.experiment,
        question + whose,
        difference.verdict,
        difference.interval,
        f"{claim}.",
        " ".join(filter(None, detail)),
        group.tested,
        group.controls,
        difference,
        group.subject,
        metric,
        _shortfall(difference, margin),
    )


def bound_of_all(group: Sequence[Finding]) -> Finding:
    """Word undecided findings that differ only in their subject as one, with the widest bound."""
    topic, subjects = Topic(group[0].kind), listed([found.subject for found in group], "or")

    def bound(found: Finding) -> float:
        assert found.difference
        gain = found.difference.gain
        return -gain.low if topic in POSITION_OR_CONTENT else gain.high

    widest = max(group, key=bound)
    assert widest.difference
    tested = tuple(name for found in group for name in found.tested)
    change = _change(topic, subjects, tested, widest.controls, widest.experiment)
    sizes = "; ".join(f"{found.subject} {found.interval.shown('+', 2)}" for found in group)
    detail = f"Each is undecided, and changes {widest.metric_name} by these points: {sizes}."
    if marked := [found.subject for found in group if found.is_marked]:
        detail += f" Its table, which is corrected for fewer comparisons, marks {listed(marked)}."
    whose = f" for {some_models(widest.controls)}" * (topic in VARIANTS)
    return replace(
        widest,
        question=CLAIMS[topic][0].format(subjects, control=widest.controls[0]) + whose,
        claim=f"{change} {_bound(topic, widest.difference.gain)}.",
        detail=" ".join(
            filter(None, [detail, widest.difference.left_out, widest.difference.doubts])
        ),
        tested=tested,
        subject=subjects,
    )


def _reasons(difference: Difference, margin: float) -> list[str]:
    if difference.void:
        return [str(difference.void)]
    if difference.is_identical:
        return [difference.doubts]
    if difference.outcome == "negligible":
        return [f"The whole interval lies within the margin of ±{margin:g}."]
    return [difference.obstacles, difference.doubts]


def _shortfall(difference: Difference, margin: float) -> Shortfall | None:
    """There is none if something other than its size leaves it undecided."""
    precision = difference.precision
    is_small = precision.documents < MIN_DOCUMENTS or 0 < precision.seeds < MIN_SEEDS
    if difference.verdict != "undecided" or difference.is_identical:
        return None
    if difference.outcome == "bounded" or is_small:
        return Shortfall(precision, difference.interval.estimate, margin)
    return None


def _change(
    topic: Topic, subject: str, tested: Sequence[str], controls: tuple[str, ...], experiment: str
) -> str:
    control, best = some_models(controls), f", the best rival in {experiment},"
    return {
        Topic.SHUFFLE: f"Training {control} on shuffled sentences",
        Topic.ABLATION: f"Hiding {subject} from {control}",
        Topic.SIGNAL: f"Training {control} without {subject}",
        Topic.LEARNED: f"Learning the embeddings of {control}",
        Topic.ENCODER: f"Giving {control} the {subject} encoder",
        Topic.EXTRACTOR: f"Giving {control} the {subject} extractor",
        Topic.SIZE: f"Training {control} on only {subject} documents",
        Topic.TRANSFER: f"Training {control} on {subject}",
        Topic.SWEEP: f"Giving {control} the sweep's settings",
        Topic.SYSTEM: f"Using {tested[0]} in place of {control}",
        Topic.BEST: f"Using {tested[0]}{best} in place of {control}",
        Topic.BASELINE: f"Using {tested[0]} in place of {control}, the best baseline,",
    }[topic]


def _size(group: Group, difference: Difference, change: str, metric: str) -> str:
    interval, task = difference.interval, group.scores.comparison.task
    metric += f" at the experiment's own length and scoring, `{task}`," if task else ""
    if difference.is_identical:
        return f"{change} leaves {metric} the same on every document."
    mean = " on average" if len(group.tested) > 1 else ""
    return (
        f"{change} changes {metric} by {interval.estimate:+.2f} points{mean} ({interval.bounds()})."
    )


def _bound(topic: Topic, gain: Interval) -> str:
    """Taking something away is asked for its cost, and adding something for its gain."""
    is_loss = gain.estimate < 0 and topic in (Topic.SYSTEM, Topic.BEST, Topic.BASELINE)
    if is_loss or topic in (*POSITION_OR_CONTENT, Topic.SIZE, Topic.TRANSFER):
        return f"costs {at_most(-gain.low)} points"
    return f"gains {at_most(gain.high)} points"
