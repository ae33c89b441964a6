"""Compute ROUGE-1, -2 and -L for each summary in a table."""

from argparse import ArgumentParser, Namespace

from extsum.cli.arguments import add_table_arguments
from extsum.metrics.protocols import PROTOCOLS, ROUGE_METRICS


def add_arguments(parser: ArgumentParser) -> None:
    add_table_arguments(parser, "the columns summary, references and, if you like, id")
    parser.add_argument(
        "--words", type=int, metavar="N", help="cut the summary and each reference to N words"
    )
    parser.add_argument("--stem", action="store_true", help="stem as ROUGE-1.5.5 does")
    parser.add_argument(
        "--drop-stopwords", action="store_true", help="remove ROUGE-1.5.5's stopwords"
    )
    parser.add_argument(
        "--best-reference",
        action="store_true",
        help="use the reference with the best recall, instead of pooling all",
    )
    parser.add_argument(
        "--protocol",
        metavar="NAME",
        help=f"set these options by name: {', '.join(PROTOCOLS)}",
    )


def run(arguments: Namespace) -> None:
    import numpy as np
    import pyarrow as pa

    from extsum.cli.batches import check_paths, read_batches, result_writer
    from extsum.metrics.inputs import Warnings, as_lines, as_references
    from extsum.metrics.scoring import choose_rouge, rouge_table

    check_paths(arguments.file, arguments.out)
    rouge = choose_rouge(
        arguments.words,
        arguments.stem,
        arguments.drop_stopwords,
        arguments.best_reference,
        arguments.protocol,
    )
    warnings = Warnings("summary")
    sums, count = np.zeros(len(ROUGE_METRICS)), 0
    with result_writer(arguments.out, rouge.signature()) as write:
        for ids, rows in read_batches(arguments.file, "summary", arguments.encoding):
            summaries = [as_lines(row.text("summary")) for row in rows]
            references = [as_references(row.references("references")) for row in rows]
            table = rouge_table(ids, summaries, references, rouge, warnings)
            write(ids, pa.table(list(table.T), names=ROUGE_METRICS))
            sums += table.sum(axis=0)
            count += len(rows)
    warnings.report()

    print(f"{'':8}{'recall':>10}{'precision':>11}{'F1':>9}")
    for kind, (recall, precision, f1) in zip("12L", (sums / count).reshape(3, 3), strict=True):
        print(f"ROUGE-{kind} {recall:10.5f}{precision:11.5f}{f1:9.5f}")
    print(f"documents: {count:,}")
    print(f"signature: {rouge.signature()}")
