"""Compiling LaTeX with a real engine, in an article of two columns."""

import re
import shutil
import subprocess

import pytest

ARTICLE = r"""\documentclass[twocolumn]{article}
\usepackage{booktabs}
\begin{document}
%s
\end{document}
"""
FAULTS = r"Overfull|too large|multiply.defined|Missing character|[Ww]arning--"


def typeset(text, folder, bibliography=None):
    """Return the text of the PDF, which must have compiled without a box that sticks out."""
    if not all(map(shutil.which, ("pdflatex", "pdftotext"))):
        pytest.skip("It needs `apt-get install texlive-latex-recommended poppler-utils`")
    latex = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper"]
    commands = [latex, latex]
    if bibliography:
        shutil.copy(bibliography, folder / "cited.bib")
        text += r"\bibliographystyle{plain}\bibliography{cited}"
        commands.insert(1, ["bibtex", "paper"])
    (folder / "paper.tex").write_text(ARTICLE % text, "utf-8")
    for command in [*commands, ["pdftotext", "paper.pdf"]]:
        done = subprocess.run(command, cwd=folder, capture_output=True, errors="replace")
        assert not done.returncode, done.stdout[-3000:]
        assert not re.findall(rf".*(?:{FAULTS}).*\n.*", done.stdout)
    return (folder / "paper.txt").read_text("utf-8")


def typeset_study(results, folder):
    files = [results / "methods.tex", *sorted(results.glob("tables/*.tex"))]
    text = "\\clearpage\n".join(path.read_text("utf-8") for path in files)
    return typeset(text, folder, results / "methods.bib")
