"""Python files as syntax trees."""

import ast
from collections.abc import Iterator, Sequence
from pathlib import Path

from extsum.errors import InputError


def parse(path: Path) -> ast.Module:
    try:
        return ast.parse(path.read_bytes(), str(path))
    except (SyntaxError, ValueError) as error:
        raise InputError(f"{path} is not valid Python: {error}") from None


def statements(node: ast.AST) -> Iterator[ast.AST]:
    """Like `ast.walk`, but it skips expressions, which are most of a tree."""
    yield node
    for name in ("body", "orelse", "finalbody", "handlers", "cases"):
        for child in getattr(node, name, []):
            yield from statements(child)


def without_docstrings(path: Path) -> ast.Module:
    tree = parse(path)
    for node in statements(tree):
        if (
            isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef)
            and ast.get_docstring(node, clean=False) is not None
        ):
            del node.body[0]
    return tree


def imported_names(node: ast.AST, package: Sequence[str] = ()) -> list[str]:
    """Return what a statement may import as modules. `package` is where its own file lies."""
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if not isinstance(node, ast.ImportFrom):
        return []
    start = package[: len(package) + 1 - node.level] if node.level else []
    module = ".".join([*start, *filter(None, [node.module])])
    return [module, *(f"{module}.{alias.name}" for alias in node.names)]
