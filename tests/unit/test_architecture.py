import ast
import re
import subprocess
import sys
import tomllib
from functools import cache
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

import fiveboro

ROOT = Path(__file__).parents[2]
PACKAGE = ROOT / "src" / "fiveboro"
MAY_IMPORT = {
    "runtime": set(),
    "sql": {"runtime"},
    "warehouse": {"runtime"},
    "generator": {"runtime", "warehouse"},
    "graders": {"runtime", "sql"},
    "tasks": {"runtime", "sql", "warehouse", "generator", "graders"},
    "harness": {"runtime", "sql", "warehouse", "generator", "graders", "tasks"},
    "report": {"runtime", "sql", "warehouse", "generator", "graders", "tasks", "harness"},
}


@cache
def imports(path):
    return list(imports_in(path))


def imports_in(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), f"{path} has a relative import"
            yield from (".".join(filter(None, [getattr(node, "module", None), alias.name])) for alias in node.names)


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_imports_point_one_way(layer):
    names = (name for path in (PACKAGE / layer).rglob("*.py") for name in imports(path))
    assert {name.split(".")[1] for name in names if name.startswith("fiveboro.")} - {layer} <= MAY_IMPORT[layer]


def test_only_the_simulated_families_run_the_generator():
    """An oracle that shared the generator's code would be no second derivation."""
    users = {
        path.relative_to(PACKAGE / "tasks").parts[:2]
        for path in (PACKAGE / "tasks").rglob("*.py")
        if any(name.startswith("fiveboro.generator") for name in imports(path))
    }
    assert users == {("families", name) for name in ("decision", "effect", "forecast", "fraud")} | {
        ("simulated", "family.py")
    }


def test_every_library_that_the_package_imports_is_declared_and_pinned():
    def names(lines):
        return {re.match(r"[\w.-]+", line)[0].lower().replace("_", "-") for line in lines}

    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = [line for extra, lines in project["optional-dependencies"].items() if extra != "dev" for line in lines]
    declared, libraries = names(project["dependencies"] + extras), packages_distributions()
    sources = [*PACKAGE.glob("*.py"), *(path for folder in PACKAGE.iterdir() for path in folder.rglob("*.py"))]
    imported = {name.split(".")[0] for path in sources for name in imports(path)} - sys.stdlib_module_names
    assert [name for name in imported - {"fiveboro"} if not names(libraries.get(name, [name])) & declared] == []
    assert declared <= names((ROOT / "constraints.txt").read_text().split())


def test_each_top_level_folder_of_code_is_linked_into_the_package():
    folders = {path.parent for path in ROOT.glob("*/__init__.py")} - {ROOT / "benchmarks"}
    assert {path.resolve() for path in PACKAGE.iterdir() if path.is_symlink()} == folders


def test_every_public_name_exists():
    assert [getattr(fiveboro, name).__name__ for name in fiveboro.__all__] == fiveboro.__all__


def test_the_command_line_starts_without_the_heavy_libraries():
    code = "import sys, fiveboro.cli; print([name for name in ('duckdb', 'polars', 'pyarrow') if name in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
