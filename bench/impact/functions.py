"""Print, as JSON, how to make each function of the project in this folder raise."""

import ast
import json
from collections.abc import Iterator
from pathlib import Path

NOT_SOURCE = {"tests", "test", "docs", "examples", "scripts", "benchmarks", "conftest.py", "setup.py"}


def functions(file: Path) -> Iterator[dict[str, str | int]]:
    source = file.read_bytes()
    lines = source.splitlines(keepends=True)
    for node in ast.walk(ast.parse(source)):
        if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            continue
        first = node.body[0]
        line = min([first.lineno] + [d.lineno for d in getattr(first, "decorator_list", [])])
        indent = lines[line - 1][: first.col_offset]
        if not indent.strip():  # otherwise the body shares a line with the header
            yield {
                "Path": file.as_posix(),
                "Name": node.name,
                "Text": indent.decode() + "raise RuntimeError('broken')\n",
                "Offset": sum(map(len, lines[: line - 1])),
            }


files = [f for f in sorted(Path().rglob("*.py")) if not any(p in NOT_SOURCE or p[0] == "." for p in f.parts)]
print(json.dumps([function for file in files for function in functions(file)]))
