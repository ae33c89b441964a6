"""Find out whether a summariser follows position or content, by editing a table's documents."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from extsum.cli.arguments import (
    add_language_argument,
    add_metric_argument,
    add_parts_argument,
    add_saved_arguments,
)
from extsum.errors import InputError
from extsum.probes import DRAWS, POSITION_PROBES
from extsum.text.problems import MISJOINED, SWAPPED, UNSPLIT


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a table of texts, with ids and references if any")
    who = parser.add_mutually_exclusive_group(required=True).add_argument
    systems = (
        "lead, random, textrank, a run's folder, FILE.py:NAME, hf:MODEL, URL#MODEL. Repeat it to "
        "compare others with the first, and name them as NAME=SYSTEM"
    )
    who("--system", action="append", help=systems)
    who("--export", type=Path, metavar="EDITS", help="only write the edited texts, as JSON Lines")
    tables = "id and summary, for the texts or edits. Repeat it like --system"
    who("--summaries", action="append", metavar="TABLE", help=tables)
    add("--out", type=Path, metavar="DIR", help="for the table, findings, page and stored answers")
    names = "names, or FILE.py:NAME for your own (default: those of position)"
    add("--probes", nargs="+", default=POSITION_PROBES, metavar="NAME", help=names)
    add("--documents", type=int, metavar="N", help="take a seeded sample")
    add("--draws", type=int, default=DRAWS, metavar="N", help="of a random probe (default: 2)")
    add("--seed", type=int, default=0)
    add("--text", metavar="COLUMN", help="the column of documents")
    add("--summary", metavar="COLUMN", help="the column of references")
    add_parts_argument(parser)
    add_saved_arguments(parser)
    checks = [MISJOINED, SWAPPED, UNSPLIT]
    add("--accept", action="append", default=[], choices=checks, help="overrule that check")
    add("--protocol", default="full", metavar="NAME", help="how to score (default: %(default)s)")
    add_language_argument(parser)
    add_metric_argument(parser)
    add("--findings-use", metavar="COLUMN", help="such as bertscore_f (default: ROUGE-2)")
    add("--better", choices=["higher", "lower"], help="that column's direction")

    add = parser.add_argument_group("a baseline or a trained run").add_argument
    add("--words", type=int, metavar="N", help="default: three sentences, or the run's budget")
    add("--sentences", type=int, metavar="K")
    add("--code", action="append", metavar="FILE", help="the run's own encoder or extractor")
    for name in ("splitter", "vectors", "pretrained"):
        add(f"--{name}", metavar="PATH", help="as for summarize")

    add = parser.add_argument_group("a live system").add_argument
    add("--prompt", action="append", help="with {text} for the document. Repeat it to compare them")
    add("--decoding", type=json.loads, metavar="JSON", help="such as '{\"temperature\": 0}'")
    add("--version", default="", help="change it when the system behind a name has changed")
    add("--key-variable", metavar="NAME", help="the environment variable with an endpoint's key")
    add("--batch", type=int, metavar="N", help="documents at once; a function then takes a list")
    add("--max-calls", type=int, metavar="N", help="stop if it needs more, stored ones included")
    add("--max-words", type=int, metavar="N", help="its input limit; the rest counts as hidden")


def run(arguments: Namespace) -> None:
    from extsum.api.probe import Asked, choose_scoring, measure
    from extsum.api.probe_documents import edits_for
    from extsum.api.probe_systems import OPTIONS, open_systems, reader_and_language, refuse_unused
    from extsum.cli.probe_input import by_name, given_systems, own_or_named, read_probed_documents
    from extsum.corpora.tables.rows import ReadOptions
    from extsum.families.outside.written import Written
    from extsum.metrics.protocols import count_or_zero
    from extsum.probes.edits import export_edits
    from extsum.text.languages.table import check_language

    if (out := arguments.out) and out.exists() and not out.is_dir():
        raise InputError(f"--out {out} is a file, and a folder is needed")
    if arguments.export and arguments.export.exists() and arguments.export.samefile(arguments.file):
        raise InputError("--export is the input file, and would replace it")
    if not isinstance(arguments.decoding or {}, dict):
        raise InputError("--decoding must be a JSON object")
    saved = ReadOptions(arguments.encoding, arguments.read_as)
    prompts = arguments.prompt or []
    systems = given_systems(arguments.system or [], prompts)
    reader, language = reader_and_language(systems, arguments.language)
    language = language and check_language(language)
    leading = (arguments.findings_use, arguments.better)
    scoring = choose_scoring(
        arguments.protocol, arguments.words, language, arguments.metric, *leading
    )
    documents = read_probed_documents(
        arguments.file,
        arguments.text,
        arguments.summary,
        saved,
        arguments.accept,
        language,
        reader,
        arguments.parts,
    )
    probes = [own_or_named(name) for names in arguments.probes for name in names.split(",")]
    edits, names = edits_for(
        documents, probes, arguments.draws, arguments.seed, arguments.documents
    )
    if arguments.export:
        export_edits(arguments.export, edits)
        print(
            f"Wrote {len(edits):,} texts. Give a table of their ids and summaries as --summaries."
        )
        return
    if out:
        out.mkdir(parents=True, exist_ok=True)
    opened: dict[str, Any]
    options = {name: getattr(arguments, name, None) for name in OPTIONS}
    options["prompt"] = prompts[0] if prompts else None
    if arguments.summaries:
        limit = count_or_zero("max_words", options.pop("max_words"))
        refuse_unused([name for name, value in options.items() if value])
        tables = by_name(arguments.summaries, lambda table: Path(table).stem)
        opened = {name: Written(Path(table), *saved, limit) for name, table in tables.items()}
    else:
        budget, store = (arguments.words, arguments.sentences), out and out / "answers"
        opened = open_systems(systems, *budget, arguments.seed, options, store)
    result = measure(
        opened,
        edits,
        names,
        scoring,
        Asked(f"The documents of {arguments.file.name}", arguments.seed, arguments.draws),
    )
    print(result)
    if out:
        result.save(out)
        print(f"Open {out / 'report.html'}")
