"""Measures how lode bears size and age. It edits files and puts them back, so give it a copy.

Usage: python3 bench/speed/scale.py size FOLDER...     cold index of each: time, bytes a second, memory
       python3 bench/speed/scale.py serve FOLDER NAME  a warm server beside ripgrep, and after an edit
       python3 bench/speed/scale.py age FOLDER NAME    after 1,000 edits, beside a fresh index
       python3 bench/speed/scale.py worktree FOLDER    a new git work tree, beside a cold index
"""

import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from measure import Cost, add_function, isolate, megabytes, run, side_by_side, sources

SYNC = ["lode", "sync", "--no-env"]


def size(*folders: str) -> None:
    print(f"{'':20}{'text MB':>9}{'wall s':>9}{'CPU s':>9}{'MB/s':>9}{'peak MB':>9}{'index MB':>9}")
    for folder in map(Path, folders):
        shutil.rmtree(folder / ".lode", ignore_errors=True)
        cost = run([*SYNC, "-C", str(folder)])
        text = json.loads(subprocess.check_output(["lode", "-C", folder, "status", "--json"]))["bytes"] / 1e6
        figures = (text, cost.wall, cost.cpu, text / cost.wall, cost.megabytes, megabytes(folder / ".lode"))
        print(f"{folder.name:20}" + "".join(f"{x:9.1f}" for x in figures), flush=True)


def timed(work: Callable[[], object], runs: int) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return statistics.median(once() for _ in range(runs))


def serve(folder: str, name: str) -> None:
    os.chdir(folder)
    run(SYNC)
    server = subprocess.Popen(["lode", "mcp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def ask(method: str, **params: Any) -> None:
        assert server.stdin and server.stdout
        print(
            json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}), file=server.stdin, flush=True
        )
        while "id" not in (reply := json.loads(server.stdout.readline())):
            pass
        if "error" in reply or reply["result"].get("isError"):
            sys.exit(f"{method} failed: {reply}")

    ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo={"name": "bench", "version": "1"})
    calls = {
        "symbols": partial(ask, "tools/call", name="symbols", arguments={"query": name}),
        "refs": partial(ask, "tools/call", name="refs", arguments={"symbol": name}),
        "context": partial(ask, "tools/call", name="context", arguments={"query": "retry a failed request"}),
    }
    files = sources(Path("."))
    file = files[len(files) // 2]
    text = file.read_bytes()

    def edit() -> None:
        add_function(file)
        calls["symbols"]()

    time.sleep(5)  # the server checks its index in the background
    rg = timed(partial(run, ["rg", "-w", name, "."]), 5)
    times = {f"warm {tool}": timed(call, 21) for tool, call in calls.items()}
    times["symbols process"] = timed(partial(run, ["lode", "symbols", name]), 5)
    times["edit, then symbols"] = timed(edit, 5)
    file.write_bytes(text)
    server.communicate()
    for label, seconds in {"rg -w": rg, **times}.items():
        print(f"{label:20}{seconds * 1e3:9.1f} ms{seconds / rg:9.4f} of rg")


def age(folder: str, name: str) -> None:
    with tempfile.TemporaryDirectory() as temp:
        aged, fresh = Path(temp, "aged"), Path(temp, "fresh")
        shutil.copytree(folder, aged, ignore=shutil.ignore_patterns(".git", ".lode"))
        files, choose = sources(aged), random.Random(1).choice
        for _ in range(1000):
            add_function(choose(files))
            run(["lode", "-C", str(aged), "context", name])
        shutil.copytree(aged, fresh, ignore=shutil.ignore_patterns(".lode"))
        time.sleep(2)
        for root in (aged, fresh):
            run(["lode", "-C", str(root), "context", name])
        print(f"index size: {megabytes(aged / '.lode') / megabytes(fresh / '.lode'):.2f} of a fresh one")
        for command in ("context", "symbols", "refs"):
            costs = side_by_side(
                {r.name: partial(run, ["lode", "-C", str(r), command, name]) for r in (aged, fresh)}, 41
            )
            print(f"{command}: {costs['aged'].wall / costs['fresh'].wall:.2f} of the time with a fresh one")


def worktree(folder: str) -> None:
    with tempfile.TemporaryDirectory() as temp:
        shutil.copytree(folder, Path(temp, "main"), ignore=shutil.ignore_patterns(".git", ".lode"))
        os.chdir(Path(temp, "main"))
        git = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.com"]
        for args in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "all"]):
            run([*git, *args])

        def sibling() -> Cost:
            tree = tempfile.mkdtemp(dir=temp)
            run([*git, "worktree", "add", "-q", "--detach", tree])
            add_function(sources(Path(tree))[-1])
            return run([*SYNC, "-C", tree])

        costs = side_by_side({"cold": partial(run, [*SYNC, "--force"]), "sibling": sibling}, 3)
        print(f"a new work tree with one edit: {costs['sibling'].wall / costs['cold'].wall:.3f} of a cold index")


def main() -> None:
    modes: dict[str, Callable[..., None]] = {"size": size, "serve": serve, "age": age, "worktree": worktree}
    if len(sys.argv) < 3 or sys.argv[1] not in modes:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as home:
        isolate(Path(home))
        run([*SYNC, "-C", tempfile.mkdtemp(dir=home)])  # converts the model
        modes[sys.argv[1]](*sys.argv[2:])


if __name__ == "__main__":
    main()
