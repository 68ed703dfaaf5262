"""Print the functions and classes of the files named on stdin, by Python's own parser."""

import ast
import json
import sys
from pathlib import Path

for path in sys.stdin.read().splitlines():
    try:
        tree = ast.parse(Path(path).read_bytes())
    except (SyntaxError, ValueError):
        continue
    for node in ast.walk(tree):
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            kind = type(node).__name__
            print(json.dumps({"path": path, "name": node.name, "kind": kind, "line": node.lineno}))
