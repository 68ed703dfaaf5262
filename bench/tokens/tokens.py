"""Counts the bytes that an agent reads to answer each question, with lode, codegraph and ripgrep.

Usage: python3 bench/tokens/tokens.py DIR, where DIR holds checkouts named httpx, gin and axios. They are copied.

A question lists facts, and is answered once all have appeared in the output so far. The commands follow from the
question's kind alone. A tool that does not get there is marked with *; shares are over the questions that
both tools answer.
"""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

Steps = list[list[str]]


def routes(q: dict[str, Any]) -> dict[str, Steps]:
    """Give each tool's commands. codegraph goes twice: by its one default MCP tool, and by its narrowest command."""
    name, to, ask = q["name"], q.get("to", ""), q.get("ask", "")
    lode, explore, narrow = {
        "how": (["context", ask], ask, ["context", ask]),
        "callers": (["refs", name], f"callers of {name}", ["callers", name]),
        "source": (["show", name], name, ["node", name]),
        "outline": (["skeleton", name], name, ["node", "--file", name, "--symbols-only"]),
        "path": (["short-path", name, to], f"{name} {to}", ["explore", f"{name} {to}"]),
    }[q["kind"]]
    grep = (
        []
        if q["kind"] == "outline"
        else [["rg", "-n", "-S", "--sort=path", "-M200", "-g!dist", q.get("grep", name), "."]]
    )
    return {
        "lode": [["lode", *lode], ["lode", "show", name]],
        "codegraph explore": [["codegraph", "explore", explore], ["codegraph", "node", name]],
        "codegraph narrow": [["codegraph", *narrow], ["codegraph", "node", name]],
        "ripgrep": grep + [["cat", file] for file in q["files"]],
    }


def follow(steps: Steps, q: dict[str, Any], repo: Path) -> tuple[int, bool]:
    """Run steps until the facts are in; return the bytes read, and whether they are."""
    seen = b""
    for step in steps:
        # Only a search that led to the definition lets an agent ask for it by name.
        if seen and step[0] != "cat" and q["kind"] == "how" and q["name"].encode() not in seen:
            break
        done = subprocess.run(step, cwd=repo, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        seen += done.stdout + done.stderr
        if all(fact.encode() in seen for fact in q["facts"]):
            return len(seen), True
    return len(seen), False


def main(source: Path, work: Path) -> None:
    questions = json.loads(Path(__file__).with_name("questions.json").read_text())
    for name in {q["repo"] for q in questions}:
        shutil.copytree(source / name, work / name, symlinks=True, ignore=shutil.ignore_patterns(".lode", ".codegraph"))
        for index in (["lode", "sync", "--no-env"], ["codegraph", "init", "-y", "."]):
            subprocess.run(index, cwd=work / name, capture_output=True, check=True)
    tools = list(routes(questions[0]))
    answered: dict[str, dict[int, int]] = {tool: {} for tool in tools}

    def row(title: str, cells: Iterable[str]) -> None:
        print(f"| {title} | " + " | ".join(cells) + " |")

    row("Question", tools)
    print("|---|" + "--:|" * len(tools))
    for i, q in enumerate(questions):
        results = {tool: follow(steps, q, work / q["repo"]) for tool, steps in routes(q).items()}
        if not results["ripgrep"][1]:
            sys.exit(f"the files no longer hold the facts of {q}")
        for tool, (size, reached) in results.items():
            if reached:
                answered[tool][i] = size
        title = q.get("ask") or f"{q['kind']} `{q['name']}`"
        row(f"{q['repo']}: {title}", (f"{size:,}" + ("" if reached else "*") for size, reached in results.values()))
    ours = answered["lode"]
    pairs = [[(ours[i], size) for i, size in sizes.items() if i in ours] for sizes in answered.values()]
    row("Questions answered", (str(len(sizes)) for sizes in answered.values()))
    row("lode's share of the bytes", (f"{sum(a for a, _ in p) / sum(b for _, b in p):.0%}" for p in pairs))
    row("The same, at the median question", (f"{statistics.median(a / b for a, b in p):.0%}" for p in pairs))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
