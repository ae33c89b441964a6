"""Imports point one way, those by string too."""

import ast
import re
from pathlib import Path

import pytest

import extsum

PACKAGE = Path(extsum.__file__).parent
# Each may import those before it.
LAYERS = (
    "errors", "wording", "jit", "io", "engine", "text", "corpora", "metrics", "oracles", "nn",
    "config", "study", "families", "analysis", "probes", "report", "api", "cli",
)  # fmt: skip
MODULE = re.compile(r"extsum\.[a-z_][\w.]*")


def modules_named_in(source):
    """A string names a module if it starts as one does, as in `"extsum.text.tag:tag"`."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.ImportFrom(module="extsum"):
                yield from (f"extsum.{alias.name}" for alias in node.names)
            case ast.ImportFrom(module=name) | ast.alias(name=name) | ast.Constant(str(name)):
                yield from MODULE.findall(name)[:1] if MODULE.match(name) else ()


def upward(path, source):
    """A `stages.py` plans its folder's jobs, so it reads the study and other stages."""
    plans = path.name == "stages.py" and path.parts[0] != "engine"
    own = LAYERS.index(path.parts[0].removesuffix(".py"))
    highest = max(own, LAYERS.index("study")) if plans else own
    for module in modules_named_in(source):
        _, layer, *rest = module.split(".")
        is_table = not rest and (PACKAGE / layer).is_dir()  # an `__init__.py` imports nothing
        is_allowed = path.parts[0] != "engine" and (is_table or (plans and rest[-1:] == ["stages"]))
        if layer in LAYERS and LAYERS.index(layer) > highest and not is_allowed:
            yield module


def test_imports_point_one_way():
    paths = {path.relative_to(PACKAGE) for path in PACKAGE.rglob("*.py")}
    paths -= {Path("__init__.py"), Path("__main__.py")}
    found = {str(path): [*upward(path, (PACKAGE / path).read_text())] for path in paths}
    assert {path: modules for path, modules in found.items() if modules} == {}


@pytest.mark.parametrize(
    "source",
    [
        "from extsum.report.tables import grid",
        "import extsum.report.tables.grid",
        "def late():\n    from extsum.report.tables.grid import Grid",
        "FUNCTION = 'extsum.report.tables.grid:Grid'",
        "module = f'extsum.report.tables.{name}'",
    ],
)
def test_each_way_of_importing_is_seen(source):
    assert list(upward(Path("text/new.py"), source))
    assert not list(upward(Path("cli/new.py"), source))
