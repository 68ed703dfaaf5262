"""Write semble's answers to a set's queries, for `go run ./bench/retrieval -peer OUT`.

Usage: python peer.py SET CORPUS MODEL OUT
"""

import json
import sys
import time
from pathlib import Path

from semble import SembleIndex


def main() -> None:
    folder, corpus, model, out = sys.argv[1:]
    Path(out).mkdir(parents=True, exist_ok=True)
    for repo in json.loads(Path(folder, "repos.json").read_text()):
        name = repo["name"]
        index = SembleIndex.from_path(Path(corpus, name, repo["root"]), model_path=model)
        index.search("warm up")
        with Path(out, f"{name}.jsonl").open("w") as answers:
            for line in Path(folder, "queries", f"{name}.jsonl").read_text().splitlines():
                query = json.loads(line)["query"]
                start = time.perf_counter()
                chunks = [result.chunk for result in index.search(query, top_k=10)]
                seconds = time.perf_counter() - start
                results = [{"path": c.file_path, "start_line": c.start_line, "end_line": c.end_line} for c in chunks]
                print(json.dumps({"results": results, "seconds": seconds}), file=answers)


if __name__ == "__main__":
    main()
