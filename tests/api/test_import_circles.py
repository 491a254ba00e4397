"""No module imports itself by way of others, in functions and for type checking too."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

import neotroops


def test_the_modules_can_be_put_in_order():
    graph = grimp.build_graph("neotroops", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert imports["neotroops.model.ruleset"]
    TopologicalSorter(imports).prepare()  # A CycleError names the circle.


def test_no_function_imports_from_the_package():
    found = [
        f"{path.name}: {ast.unparse(node)}"
        for path in Path(neotroops.__file__).parent.rglob("*.py")
        for function in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(function, ast.FunctionDef)
        for node in ast.walk(function)
        if isinstance(node, ast.Import | ast.ImportFrom)
    ]
    assert found, "the slow or optional libraries, such as matplotlib, are imported where they are used"
    assert [line for line in found if "neotroops" in line or "from ." in line] == []
