"""Print what each call in a folder of C means, according to libclang.

Every .c file that compiles with the flags in $CFLAGS, in that folder, is read.
Calls of functions and of function-like macros count, where the name is written in the file.
"""

import functools
import os
import re
import shlex
import sys
from collections import defaultdict
from pathlib import Path

from clang.cindex import Cursor, CursorKind, Diagnostic, Index, LinkageKind, TranslationUnit

Place = tuple[str, int]

os.chdir(sys.argv[1])
sources = {str(p): p.read_bytes() for p in Path().rglob("*.[ch]")}
bodies: dict[str, set[Place]] = defaultdict(set)
calls: dict[tuple[str, int, str], set[Place | None]] = defaultdict(set)
seen: set[tuple[str, int]] = set()
relative = functools.cache(os.path.relpath)


def place(cursor: Cursor) -> Place:
    at = cursor.location
    path = relative(at.file.name) if at.file else "-"
    return (path, at.line) if path in sources else ("-", 0)


def written(cursor: Cursor, pattern: str) -> bool:
    """Report whether the cursor's name, then pattern, stands at its place, and not in a macro."""
    text = sources.get(place(cursor)[0], b"")
    return bool(re.compile((re.escape(cursor.spelling) + pattern).encode()).match(text, cursor.location.offset))


def visit(function: Cursor) -> None:
    for call in function.walk_preorder():
        if call.kind != CursorKind.CALL_EXPR or not call.spelling:
            continue
        target, site = call.referenced, (*place(call), call.spelling)
        if target is not None and target.kind == CursorKind.VAR_DECL:
            continue  # lode leads to the variable, as in other languages
        if target is None or target.kind != CursorKind.FUNCTION_DECL:
            calls[site].add(("-", 0))  # through a field or a parameter
        elif written(call, r"\s*\("):
            if target.get_definition() is not None:
                calls[site].add(place(target.get_definition()))
            elif target.linkage == LinkageKind.EXTERNAL:
                calls[site].add(None)  # the linker decides
                calls[site].add(place(target))


@functools.cache
def files_defining(name: str) -> int:
    """Count the files that seem to hold a body of name, those for other platforms included."""
    pattern = re.compile(rf"^(?!static)(?:\w[\w \t*]*[ *])?{re.escape(name)} ?\([^;{{]*\{{".encode(), re.MULTILINE)
    return sum(name.encode() in text and bool(pattern.search(text)) for text in sources.values())


@functools.cache
def arms(name: str, at: Place) -> set[Place]:
    """Add the definitions of name in other arms of an #if in the same file, which are the same symbol."""
    pattern = rf"^(?:[ \t]*#[ \t]*define[ \t]+{re.escape(name)}\b|(?:\w[\w \t*]*[ *])?{re.escape(name)} ?\([^;{{]*\{{)".encode()
    text = sources.get(at[0], b"")
    return {at} | {(at[0], text.count(b"\n", 0, m.start()) + 1) for m in re.finditer(pattern, text, re.MULTILINE)}


for path in sorted(p for p in sources if p.endswith(".c")):
    flags = shlex.split(os.environ.get("CFLAGS", ""))
    unit = Index.create().parse(path, flags, options=TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD)
    if any(d.severity >= Diagnostic.Error for d in unit.diagnostics):
        continue  # written for another platform
    for top in unit.cursor.get_children():
        if top.kind == CursorKind.MACRO_INSTANTIATION:
            if written(top, r"\s*\(") and top.referenced is not None and written(top.referenced, r"\("):
                calls[(*place(top), top.spelling)].add(place(top.referenced))
        elif top.kind == CursorKind.FUNCTION_DECL and top.is_definition() and place(top) not in seen:
            seen.add(place(top))
            if top.linkage == LinkageKind.EXTERNAL:
                bodies[top.spelling].add(place(top))
            visit(top)

for (path, line, name), found in sorted(calls.items()):
    targets = {t for t in found if t is not None}
    if None in found and bodies[name]:
        # With a body for each platform, the prototype is right too.
        targets = bodies[name] | (targets if files_defining(name) > 1 else set())
    for target in sorted(targets) if path != "-" else ():
        for file, at in sorted(arms(name, target)):
            print(path, line, line, name, file, at, at, sep="\t")
