"""For each line of input, a JSON string of Python source, print its functions by qualified name."""

import ast
import json
import sys
from collections.abc import Iterator


def functions(node: ast.AST, prefix: str, lines: list[str]) -> Iterator[tuple[str, dict[str, object]]]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, (ast.FunctionDef, ast.AsyncFunctionDef)):
            start = min([child.lineno] + [d.lineno for d in child.decorator_list])
            yield prefix + child.name, {"Line": child.lineno, "Text": "\n".join(lines[start - 1 : child.end_lineno])}
        elif isinstance(child, ast.ClassDef):
            yield from functions(child, prefix + child.name + ".", lines)
        elif isinstance(child, ast.stmt):
            yield from functions(child, prefix, lines)


for request in sys.stdin:
    source = json.loads(request)
    try:
        found = dict(functions(ast.parse(source), "", source.split("\n")))
    except SyntaxError:
        found = {}
    print(json.dumps(found), flush=True)
