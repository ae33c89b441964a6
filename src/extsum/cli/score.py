"""Compute ROUGE and other metrics for each summary in a table, or compare two systems' tables."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import replace
from pathlib import Path

from extsum.cli.arguments import add_metric_argument, add_table_arguments, pair_reader
from extsum.metrics.protocols import PROTOCOLS
from extsum.text.problems import MISJOINED


def add_arguments(parser: ArgumentParser) -> None:
    add_table_arguments(parser, "the columns summary, references and, if you like, id", MISJOINED)
    add = parser.add_argument
    add(
        "other",
        type=Path,
        nargs="?",
        metavar="OTHER",
        help="another system's table, to test FILE against",
    )
    add("--summary", default="summary", metavar="COLUMN", help="the column of summaries to score")
    add("--out", type=Path, help="a .jsonl, .parquet or .csv file for each of FILE's rows")
    add("--words", type=int, metavar="N", help="cut the summary and each reference to N words")
    add("--stem", action=BooleanOptionalAction, default=True, help="stem as ROUGE-1.5.5 does")
    add("--drop-stopwords", action="store_true", help="remove ROUGE-1.5.5's stopwords")
    add(
        "--best-reference",
        action="store_true",
        help="use the reference with the best recall, instead of pooling all",
    )
    add("--protocol", metavar="NAME", help=f"set these options by name: {', '.join(PROTOCOLS)}")
    add(
        "--verbatim",
        action="store_true",
        help="give texts to ROUGE untouched, so that only a newline ends a sentence",
    )
    add_metric_argument(parser)
    add("--text", metavar="COLUMN", help="the column of documents, for a metric that reads them")


def run(arguments: Namespace) -> None:
    from extsum.api.score import Scorer, needs_references
    from extsum.cli.result_file import check_paths, result_writer
    from extsum.cli.score_tables import difference_lines, mean_lines, score_file
    from extsum.corpora.tables.columns import TEXTS
    from extsum.metrics.optional import open_metrics
    from extsum.metrics.scoring import choose_rouge
    from extsum.text.languages.detection import IN_COMMAND

    files = [arguments.file, *filter(None, [arguments.other])]
    for file in (*files, *arguments.reference_files):
        check_paths(file, arguments.out)
    options = ("words", "stem", "drop_stopwords", "best_reference", "protocol", "verbatim")
    rouge = choose_rouge(*(getattr(arguments, name) for name in (*options, "language")))
    optional = open_metrics(arguments.metric, rouge)
    reader = pair_reader(arguments, arguments.summary, "reference")
    if any(metric.reads_source for metric in optional):
        reader = replace(
            reader, source=arguments.text or "text", synonyms=[TEXTS] * (not arguments.text)
        )
    is_named = bool(arguments.references or arguments.reference)
    has_references = is_named or needs_references(optional) or reader.has_references(arguments.file)
    if not has_references:
        reader = replace(reader, references=None, reference=None)
    remedy = "" if arguments.language else IN_COMMAND
    ours, theirs = (Scorer(rouge, remedy, optional, has_references) for _ in range(2))
    signatures = list(dict.fromkeys(ours.signatures.values()))
    with result_writer(arguments.out, signatures[0], signatures=ours.signatures) as write:
        first = score_file(arguments.file, ours, reader, arguments.accept, write, len(files) > 1)
        lines = mean_lines(first)
        if arguments.other:
            second = score_file(arguments.other, theirs, reader, arguments.accept, None, True)
            lines = [str(first.file), *lines, "", str(second.file), *mean_lines(second), ""]
            lines += difference_lines(first, second, ours)
    print(*lines, *(f"signature: {text}" for text in signatures), sep="\n")
