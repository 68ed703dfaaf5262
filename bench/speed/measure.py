"""Runs commands and takes their wall time, CPU time and peak memory. Linux only."""

import os
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Cost:
    wall: float
    cpu: float
    megabytes: float


def run(command: Sequence[str]) -> Cost:
    """Runs a command in the current folder, and stops the benchmark if it fails."""
    program = shutil.which(command[0]) or command[0]
    with tempfile.TemporaryFile() as out:
        actions = [(os.POSIX_SPAWN_DUP2, out.fileno(), fd) for fd in (1, 2)]
        start = time.perf_counter()
        _, status, usage = os.wait4(os.posix_spawn(program, list(command), os.environ, file_actions=actions), 0)
        wall = time.perf_counter() - start
        if status != 0:
            out.seek(0)
            sys.exit(f"{' '.join(command)} failed:\n{out.read().decode(errors='replace')[-2000:]}")
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def median(costs: Sequence[Cost]) -> Cost:
    return Cost(*(statistics.median(getattr(c, field) for c in costs) for field in ("wall", "cpu", "megabytes")))


def side_by_side(jobs: dict[str, Callable[[], Cost]], runs: int) -> dict[str, Cost]:
    """Takes turns, so that a busy moment costs every job alike."""
    rounds = [{name: job() for name, job in jobs.items()} for _ in range(runs)]
    return {name: median([r[name] for r in rounds]) for name in jobs}


def megabytes(folder: Path) -> float:
    return sum(f.stat().st_size for f in folder.rglob("*") if f.is_file() and not f.is_symlink()) / 1e6


def isolate(home: Path) -> None:
    """Keeps every tool away from the user's settings, and the peers from reporting home."""
    for name in ("HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "KIRO_HOME"):
        os.environ[name] = str(home)
    for name in ("CACHE", "CONFIG", "DATA", "STATE"):
        os.environ[f"XDG_{name}_HOME"] = str(home / name.lower())
    os.environ.pop("LODE_INDEX_DIR", None)
    os.environ.update(DO_NOT_TRACK="1", CODEGRAPH_TELEMETRY="0", CODEGRAPH_NO_UPDATE_CHECK="1", CODEGRAPH_NO_DAEMON="1")
    if model := os.environ.get("LODE_MODEL"):
        os.environ["SEMBLE_MODEL_NAME"] = model


def add_function(file: Path) -> None:
    """Appends a function with a new name."""
    name = f"added{time.monotonic_ns()}"
    forms = {".go": "func %s() {}", ".py": "def %s(): pass", ".c": "void %s(void) {}"}
    with file.open("a") as out:
        out.write("\n" + forms.get(file.suffix, "export function %s() {}") % name + "\n")


def sources(root: Path) -> list[Path]:
    """The source files of the commonest language, from the smallest up."""
    by_suffix = [
        [f for f in root.rglob("*" + suffix) if f.is_file() and ".git" not in f.parts]
        for suffix in (".go", ".py", ".ts", ".js", ".c")
    ]
    commonest = max(by_suffix, key=len)
    return sorted(commonest, key=lambda f: (f.stat().st_size, f))
