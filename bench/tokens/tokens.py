"""Counts the bytes that an agent reads to answer each question, with lode, codegraph and ripgrep.

Usage: python3 bench/tokens/tokens.py DIR, where DIR holds checkouts named httpx, gin and axios. They are copied.

A question lists facts, and is answered once all have appeared in the output so far. The commands follow from the
question's kind alone. A tool that does not get there is marked with *, and pays for ripgrep's route as well.
"""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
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
    grep = [] if q["kind"] == "outline" else [["rg", "-n", "-S", "--sort=path", q.get("grep", name), "."]]
    return {
        "lode": [["lode", *lode, "--budget", "2000"], ["lode", "show", name]],
        "codegraph explore": [["codegraph", "explore", explore], ["codegraph", "node", name]],
        "codegraph narrow": [["codegraph", *narrow], ["codegraph", "node", name]],
        "ripgrep": grep + [["cat", file] for file in q["files"]],
    }


def follow(steps: Steps, q: dict[str, Any], repo: Path) -> tuple[int, bool]:
    """Run steps until the facts are in; return the bytes read, and whether they are."""
    seen = b""
    for step in steps:
        # Only a search that led to the definition lets an agent ask for it by name.
        if seen and step[0] != "cat" and (q["kind"] != "how" or q["name"].encode() not in seen):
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
    costs: dict[str, list[int]] = {tool: [] for tool in tools}
    print("| Question | " + " | ".join(tools) + " |\n|---|" + "--:|" * len(tools))
    for q in questions:
        results = {tool: follow(steps, q, work / q["repo"]) for tool, steps in routes(q).items()}
        fallback, possible = results["ripgrep"]
        if not possible:
            sys.exit(f"the files no longer hold the facts of {q}")
        cells = []
        for tool, (size, reached) in results.items():
            costs[tool].append(size if reached else size + fallback)
            cells.append(f"{costs[tool][-1]:,}" + ("" if reached else "*"))
        title = q.get("ask") or f"{q['kind']} `{q['name']}`"
        print(f"| {q['repo']}: {title} | " + " | ".join(cells) + " |")
    ours = costs["lode"]
    print("| Total | " + " | ".join(f"{sum(c):,}" for c in costs.values()) + " |")
    print("| lode's share of the total | " + " | ".join(f"{sum(ours) / sum(c):.0%}" for c in costs.values()) + " |")
    medians = (statistics.median(a / b for a, b in zip(ours, c, strict=True)) for c in costs.values())
    print("| lode's share, median question | " + " | ".join(f"{m:.0%}" for m in medians) + " |")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
