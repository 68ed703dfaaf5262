"""Measures how lode bears size and age. It edits files and puts them back, so give it a copy.

Usage: python3 bench/speed/scale.py size FOLDER...     cold index of each: time, bytes a second, memory
       python3 bench/speed/scale.py growth FOLDER...   ten copies of each in one tree, beside one
       python3 bench/speed/scale.py age FOLDER NAME    after 1,000 edits, beside a fresh index
       python3 bench/speed/scale.py worktree FOLDER    a new git work tree, beside a cold index
"""

import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from measure import Cost, add_function, isolate, megabytes, run, side_by_side, sources

SYNC = ["lode", "sync", "--no-env"]
GROWTH_RUNS = 5


def from_nothing(folder: Path) -> Cost:
    shutil.rmtree(folder / ".lode", ignore_errors=True)
    return run([*SYNC, "-C", str(folder)])


def size(*folders: str) -> None:
    print(f"{'':20}{'text MB':>9}{'wall s':>9}{'CPU s':>9}{'MB/s':>9}{'peak MB':>9}{'index MB':>9}")
    for folder in map(Path, folders):
        cost = from_nothing(folder)
        text = json.loads(subprocess.check_output(["lode", "-C", folder, "status", "--json"]))["bytes"] / 1e6
        figures = (text, cost.wall, cost.cpu, text / cost.wall, cost.megabytes, megabytes(folder / ".lode"))
        print(f"{folder.name:20}" + "".join(f"{x:9.1f}" for x in figures), flush=True)


def growth(*folders: str) -> None:
    print(f"{'':20}{'CPU':>9}{'memory':>9}{'index':>9}")
    for folder in map(Path, folders):
        with tempfile.TemporaryDirectory() as temp:
            one, ten = Path(temp, "one"), Path(temp, "ten")
            for copy in [one / "0", *(ten / str(n) for n in range(10))]:
                shutil.copytree(folder, copy, symlinks=True, ignore=shutil.ignore_patterns(".git", ".lode"))
            time.sleep(2)  # lode reads a file again while it is younger than this
            costs = side_by_side({root.name: partial(from_nothing, root) for root in (one, ten)}, GROWTH_RUNS)
            small, large = costs["one"], costs["ten"]
            index = megabytes(ten / ".lode") / megabytes(one / ".lode")
            ratios = (large.cpu / small.cpu, large.megabytes / small.megabytes, index)
            print(f"{folder.name:20}" + "".join(f"{x:9.1f}" for x in ratios), flush=True)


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
    modes: dict[str, Callable[..., None]] = {"size": size, "growth": growth, "age": age, "worktree": worktree}
    if len(sys.argv) < 3 or sys.argv[1] not in modes:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as home:
        isolate(Path(home))
        run([*SYNC, "-C", tempfile.mkdtemp(dir=home)])  # converts the model
        modes[sys.argv[1]](*sys.argv[2:])


if __name__ == "__main__":
    main()
