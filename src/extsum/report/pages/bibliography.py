"""The works that a methods paragraph may cite, as `[@key]`."""

import re
from collections.abc import Iterable
from typing import NamedTuple

CITATION = re.compile(r"\[@(\w+)\]")
EMNLP = "Proceedings of the {} Conference on Empirical Methods in Natural Language Processing"
EMNLP_2019 = (
    EMNLP.format(2019)
    + " and the 9th International Joint Conference on Natural Language Processing"
)
ACL = "Proceedings of the {} Annual Meeting of the Association for Computational Linguistics"
NAACL = (
    "Proceedings of the {} Conference of the North American Chapter of the Association for "
    "Computational Linguistics: Human Language Technologies"
)


class Reference(NamedTuple):
    authors: str  # each as `Family, Given`, with semicolons between
    year: int
    title: str
    venue: str
    is_article: bool = False

    @property
    def short(self) -> str:
        names = [author.partition(",")[0] for author in self.authors.split("; ")]
        return f"{' and '.join(names) if len(names) < 3 else f'{names[0]} et al.'} {self.year}"


REFERENCES = {
    "kedzie2018": Reference(
        "Kedzie, Chris; McKeown, Kathleen; Daumé III, Hal",
        2018,
        "Content Selection in Deep Learning Models of Summarization",
        EMNLP.format(2018),
    ),
    "lin2004": Reference(
        "Lin, Chin-Yew",
        2004,
        "ROUGE: A Package for Automatic Evaluation of Summaries",
        "Text Summarization Branches Out",
    ),
    "mihalcea2004": Reference(
        "Mihalcea, Rada; Tarau, Paul",
        2004,
        "TextRank: Bringing Order into Text",
        EMNLP.format(2004),
    ),
    "zhou2018": Reference(
        "Zhou, Qingyu; Yang, Nan; Wei, Furu; Huang, Shaohan; Zhou, Ming; Zhao, Tiejun",
        2018,
        "Neural Document Summarization by Jointly Learning to Score and Select Sentences",
        ACL.format("56th"),
    ),
    "liu2019": Reference(
        "Liu, Yang; Lapata, Mirella",
        2019,
        "Text Summarization with Pretrained Encoders",
        EMNLP_2019,
    ),
    "reimers2019": Reference(
        "Reimers, Nils; Gurevych, Iryna",
        2019,
        "Sentence-BERT: Sentence Embeddings using Siamese BERT-Networks",
        EMNLP_2019,
    ),
    "banerjee2005": Reference(
        "Banerjee, Satanjeev; Lavie, Alon",
        2005,
        "METEOR: An Automatic Metric for MT Evaluation with Improved Correlation with Human "
        "Judgments",
        "Proceedings of the ACL Workshop on Intrinsic and Extrinsic Evaluation Measures for "
        "Machine Translation and/or Summarization",
    ),
    "zhang2020": Reference(
        "Zhang, Tianyi; Kishore, Varsha; Wu, Felix; Weinberger, Kilian Q.; Artzi, Yoav",
        2020,
        "BERTScore: Evaluating Text Generation with BERT",
        "International Conference on Learning Representations",
    ),
    "grusky2018": Reference(
        "Grusky, Max; Naaman, Mor; Artzi, Yoav",
        2018,
        "Newsroom: A Dataset of 1.3 Million Summaries with Diverse Extractive Strategies",
        NAACL.format(2018),
    ),
    "nadeau2003": Reference(
        "Nadeau, Claude; Bengio, Yoshua",
        2003,
        "Inference for the Generalization Error",
        "Machine Learning",
        is_article=True,
    ),
}
# By the start of a metric's column.
METRIC_SOURCES = {"rouge": "lin2004", "meteor": "banerjee2005", "bertscore": "zhang2020"}
METRIC_SOURCES |= {"density": "grusky2018"}


def with_names(text: str) -> str:
    """Spell each citation out, for a reader without BibTeX."""
    return CITATION.sub(lambda found: f"({REFERENCES[found[1]].short})", text)


def bibtex(texts: Iterable[str]) -> str:
    """Return the entries that these texts cite."""
    keys = sorted({key for text in texts for key in CITATION.findall(text)})
    return "\n".join(_entry(key, REFERENCES[key]) for key in keys)


def _entry(key: str, work: Reference) -> str:
    kind, venue = ("article", "journal") if work.is_article else ("inproceedings", "booktitle")
    fields = {
        "author": work.authors.replace("; ", " and ").replace("é", r"{\'e}"),
        "title": re.sub(r"\b(\w+[A-Z]\w*)", r"{\1}", work.title),  # or styles would lower these
        venue: work.venue,
        "year": work.year,
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items())
    return f"@{kind}{{{key},\n{lines}}}\n"
