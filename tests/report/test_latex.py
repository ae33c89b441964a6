import random
import re

from extsum.report.pages.bibliography import bibtex, references, with_names
from extsum.report.pages.methods import as_latex
from extsum.report.tables.grid import Cell, Grid
from extsum.report.tables.latex import latex
from tests.report.typesetting import typeset

NAMES = [
    "lead",
    "avg-cheng-lapata+no-adjectives+shuffled",
    "WWMM_" * 9,
    "[x] 5% & #{a}^~\\ <$>",
    "*",
]
HEADINGS = ["R-2 recall (no stopwords)", "Words", "bertscore_f", "Follows position"]


def random_grid(rng, corpora, systems):
    stubs, headings = rng.randint(1, 3), rng.sample(HEADINGS, rng.randint(1, 4))
    groups = [rng.choice(["cnn", "MY_WIDE_CORPUS_OF_MEETINGS"]) + str(n) for n in range(corpora)]
    header = [("", "System")] * stubs + [(group, name) for group in groups for name in headings]

    def cell():
        aside = rng.choice(["", "-10.5", "-1.2 to 10.5"])
        return Cell(f"{rng.uniform(-9, 100):.1f}", rng.random() < 0.5, rng.random() < 0.5, aside)

    rows = [
        [*map(Cell, rng.choices(NAMES, k=stubs)), *(cell() for _ in header[stubs:])]
        for _ in range(systems)
    ]
    return Grid("scores", header, rows, stubs, [f"{name} differs." for name in NAMES])


def test_a_table_of_any_shape_fits_and_keeps_every_number(tmp_path):
    rng = random.Random(0)
    shapes = [(rng.randint(1, 3), rng.randint(0, 6)) for _ in range(40)] + [(10, 50)]
    grids = [random_grid(rng, *shape) for shape in shapes]
    tables = [latex([grid], f"t{number}") for number, grid in enumerate(grids)]
    for grid, table in zip(grids, tables, strict=True):
        assert table.count(r"$^\dagger$") == sum(cell.dagger for row in grid.rows for cell in row)
    text = "\n".join(tables).replace(r"\end{table*}", r"\end{table*}\clearpage")
    assert "5% & #{a}" in typeset(text, tmp_path)


def test_a_narrow_table_takes_one_column_and_has_a_caption_in_words():
    rows = [[Cell("lead"), Cell("20.0", aside="-1.5")]]
    grid = Grid("scores", [("", "System"), ("news", "R-2")], rows, 1, ["A note."], [], ["a|b"])
    text = latex([grid, grid], "mine")
    assert r"\begin{table}" in text and r"\caption{Scores. A note.}" in text
    assert re.findall(r"\\label\{(.*)\}", text) == ["tab:mine", "tab:mine-scores"]
    assert r"20.0 ($-$1.5)" in text and "% Signature: a|b" in text


def test_a_citation_is_spelled_out_with_two_names_at_most():
    spelled = "(Lin 2004), (Liu and Lapata 2019), (Kedzie et al. 2018)"
    assert with_names("[@lin2004], [@liu2019], [@kedzie2018]") == spelled


def test_every_reference_can_be_cited(tmp_path):
    texts = [" ".join(f"`a_b|c` [@{key}]" for key in references())]
    (path := tmp_path / "all.bib").write_text(bibtex(texts))
    text = typeset(as_latex(texts), tmp_path, path)
    assert f"[{len(references())}]" in text and "BERTScore" in text
