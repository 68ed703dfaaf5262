"""Measures the MCP server on a copy of a repository. Linux only.

Usage: python3 bench/server/server.py memory REPO [CALLS]   resident memory over calls mixed with edits
       python3 bench/server/server.py latency REPO          warm calls beside codegraph's server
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
from pathlib import Path
from typing import Any


class Server:
    """An MCP server on stdio."""

    def __init__(self, command: list[str], repo: Path) -> None:
        start = time.perf_counter()
        # codegraph lists only its explore tool unless asked for more.
        env = {**os.environ, "CODEGRAPH_MCP_TOOLS": "explore,search,callers,node"}
        self.process = subprocess.Popen(command, cwd=repo, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        client = {"name": "bench", "version": "1"}
        self.ask("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
        self.handshake = time.perf_counter() - start
        self.send({"method": "notifications/initialized"})

    def send(self, message: dict[str, Any]) -> None:
        assert self.process.stdin
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()

    def ask(self, method: str, params: dict[str, Any]) -> Any:
        assert self.process.stdout
        self.send({"id": (key := time.monotonic_ns() % 10**12), "method": method, "params": params})
        for line in self.process.stdout:
            if (reply := json.loads(line)).get("id") == key:
                return reply["result"]
        raise EOFError("the server ended")

    def call(self, tool: str, **arguments: str) -> str:
        result = self.ask("tools/call", {"name": tool, "arguments": arguments})
        assert not result.get("isError"), (tool, arguments, result)
        return str(result["content"][0]["text"])

    def close(self) -> None:
        assert self.process.stdin
        self.process.stdin.close()
        self.process.wait()


def functions(repo: Path) -> list[dict[str, Any]]:
    """Index the repository, and list its functions in a fixed random order."""
    subprocess.run(["lode", "sync", "--no-env"], cwd=repo, check=True, capture_output=True)
    command = ["lode", "symbols", "function:*", "--limit", "0", "--json"]
    found: list[dict[str, Any]] = json.loads(subprocess.check_output(command, cwd=repo))
    random.Random(1).shuffle(found)
    return [f for f in found if f["name"].isidentifier()]


def memory(repo: Path, calls: int) -> None:
    found, server = functions(repo), Server(["lode", "mcp"], repo)
    proc = Path(f"/proc/{server.process.pid}")
    print("| Calls | Resident MB | Anonymous MB | Open files | Mappings |\n|--:|--:|--:|--:|--:|")
    window: list[tuple[float, float]] = []
    for i in range(calls):
        f = found[i % len(found)]
        place = f"{f['path']}:{f['lineno']}"
        match i % 10:
            case 0:  # an edit that the very next call must see
                (repo / f"edited_{i % 70}.py").write_text(f"def edit_{i}():\n    return {i}\n")
                with (repo / f["path"]).open("a") as source:
                    source.write("\n")
                assert f"edited_{i % 70}.py:1" in server.call("symbols", query=f"edit_{i}")
            case 1 | 2 | 3:
                server.call("context", query=f"{f['name']} {f['docstring'][:60]}")
            case 4 | 5:
                server.call("refs", symbol=place)
            case 6:
                server.call("skeleton", path=f["path"])
            case 7:
                server.call("show", symbol=place)
            case 8:
                server.call("graph", action="neighbors", symbol=place)
            case _:
                server.call("impact", symbol=place)
        status = dict(line.split(":", 1) for line in (proc / "status").read_text().splitlines())
        window.append((int(status["VmRSS"].split()[0]) / 1024, int(status["RssAnon"].split()[0]) / 1024))
        if len(window) == calls // 10:
            resident, anonymous = (statistics.median(column) for column in zip(*window, strict=True))
            files, maps = len(os.listdir(proc / "fd")), (proc / "maps").read_text().count("\n")
            print(f"| {i + 1:,} | {resident:.1f} | {anonymous:.1f} | {files} | {maps} |", flush=True)
            window.clear()
    server.close()


def latency(repo: Path) -> None:
    names = [f["name"] for f in functions(repo)[:30]]
    subprocess.run(["codegraph", "init", "-y", "."], cwd=repo, check=True, capture_output=True)
    ours, theirs = Server(["lode", "mcp"], repo), Server(["codegraph", "serve", "--mcp"], repo)

    def median_call(server: Server, tool: str, key: str) -> float:
        times = []
        for name in names[:3] + names:
            start = time.perf_counter()
            server.call(tool, **{key: name})
            times.append(time.perf_counter() - start)
        return statistics.median(times[3:])

    def row(title: str, a: float, b: float) -> None:
        print(f"| {title} | {a * 1000:.2f} | {b * 1000:.2f} | {b / a:.1f}x |")

    print(f"| Median of {len(names)} calls | lode, ms | codegraph, ms | Ratio |\n|---|--:|--:|--:|")
    row("start to handshake (once)", ours.handshake, theirs.handshake)
    for tool, peer, key in [
        ("context", "explore", "query"),
        ("symbols", "search", "query"),
        ("refs", "callers", "symbol"),
        ("show", "node", "symbol"),
    ]:
        row(f"{tool} beside {peer}", median_call(ours, tool, key), median_call(theirs, f"codegraph_{peer}", key))
    ours.close()
    theirs.close()


if __name__ == "__main__":
    if len(sys.argv) < 3 or sys.argv[1] not in ("memory", "latency"):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, "repo")
        shutil.copytree(sys.argv[2], copy, symlinks=True, ignore=shutil.ignore_patterns(".lode", ".codegraph"))
        if sys.argv[1] == "memory":
            memory(copy, int(sys.argv[3]) if len(sys.argv) > 3 else 10_000)
        else:
            latency(copy)
