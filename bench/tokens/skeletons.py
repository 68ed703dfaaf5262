"""Gives the size of skeletons as a share of their files, for source files of 200 lines or more.

Usage: python3 bench/tokens/skeletons.py DIR...
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path


def measure(root: Path, index: str) -> str:
    def skeleton(*args: str) -> str:
        env = {**os.environ, "LODE_INDEX_DIR": index, "LODE_MODEL": "none"}
        command = ["lode", "-C", str(root), "skeleton", *args]
        return subprocess.run(command, env=env, capture_output=True, text=True, check=True).stdout

    shares, omitted = [], 0
    for file in json.loads(skeleton(".", "--limit", "0", "--json")):
        if file["lines"] >= 200:
            text = skeleton(file["path"])
            shares.append(len(text.encode()) / (root / file["path"]).stat().st_size)
            omitted += sum(f"\n{s['lineno']} " not in text for s in file["symbols"])
    ninth = statistics.quantiles(shares, n=10)[-1]
    return f"| {root.name} | {len(shares)} | {statistics.median(shares):.1%} | {ninth:.1%} | {omitted} |"


if __name__ == "__main__":
    print("| Corpus | Files | Median | 90th percentile | Definitions omitted |\n|---|--:|--:|--:|--:|")
    for folder in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as scratch:
            print(measure(Path(folder).resolve(), scratch), flush=True)
