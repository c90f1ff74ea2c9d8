import ast
import subprocess
import sys
import tomllib
from pathlib import Path

from theread.poker.table import Table

ROOT = Path(__file__).resolve().parents[1]
SETUP = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]
LAYERS = [
    {"poker", "progress"},
    {"engine"},
    {"intervals"},
    {"equity"},
    {"ranges"},
    {"solver"},
    {"store", "migrations"},
    {"importers"},
    {"hands", "sample_histories"},
    {"tournaments"},
    {"grading"},
    {"simulator"},
    {"beliefs"},
    {"bot"},
    {"audit"},
    {"spots"},
    {"opponents"},
    {"leaks"},
    {"scratchpad"},
    {"train"},
    {"demo", "next_steps", "warm_up"},
    {"cli", "dashboard", "api", "__main__", "__init__"},
]
HEIGHT = {part: height for height, parts in enumerate(LAYERS) for part in parts}
MODULES = {
    ".".join((package, *path.relative_to(ROOT / folder).with_suffix("").parts)): path
    for package, folder in SETUP["package-dir"].items()
    for path in (ROOT / folder).rglob("*.py")
}


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_every_package_is_listed_for_the_wheel():
    assert {name.rpartition(".")[0] for name in MODULES} == set(SETUP["packages"])


def test_imports_point_down():
    upward = [
        (name, target)
        for name, path in MODULES.items()
        for target in imported(path)
        if target.startswith("theread.") and HEIGHT[target.split(".")[1]] > HEIGHT[name.split(".")[1]]
    ]
    assert upward == []


def test_the_rules_need_only_the_standard_library():
    used = {top.split(".")[0] for name, path in MODULES.items() if ".poker." in name for top in imported(path)}
    assert used - set(sys.stdlib_module_names) == {"theread"}


def test_the_command_line_starts_without_a_heavy_library():
    script = "import sys, theread.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "pandas", "sqlalchemy", "streamlit", "numba", "pokerkit", "torch"} & set(loaded)


def test_only_a_table_changes_its_own_fields():
    def is_field(node):
        node = node.value if isinstance(node, ast.Subscript) else node
        return (
            isinstance(node, ast.Attribute)
            and node.attr in Table.__slots__
            and ast.unparse(node.value).endswith("table")
        )

    def changes(node):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            return node.func.attr in ("append", "extend", "insert", "remove", "pop", "clear") and is_field(
                node.func.value
            )
        return isinstance(getattr(node, "ctx", None), ast.Store | ast.Del) and is_field(node)

    def changed(source):
        return [ast.unparse(node) for node in ast.walk(ast.parse(source)) if changes(node)]

    assert len(changed("table.top = 1; self.table.bets[0] += 1; table.pending.pop(); top = table.top")) == 3
    assert [(name, each) for name, path in MODULES.items() for each in changed(path.read_text(encoding="utf-8"))] == []
