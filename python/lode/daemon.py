"""The connection to a `lode daemon` process."""

from __future__ import annotations

import contextlib
import json
import os
import shutil
import subprocess
import threading
import weakref
from importlib import metadata
from typing import Any

from .errors import LodeError


def find_binary() -> str:
    """Return $LODE_BIN, else the binary that came in this package's wheel, else the one on PATH."""
    if chosen := os.environ.get("LODE_BIN"):
        return chosen
    with contextlib.suppress(metadata.PackageNotFoundError):
        for file in metadata.files("lode") or []:
            if file.name in ("lode", "lode.exe") and os.path.isfile(path := str(file.locate())):
                return os.path.normpath(path)
    if found := shutil.which("lode"):
        return found
    raise LodeError("the lode binary is missing; reinstall the wheel, or set LODE_BIN")


class Daemon:
    """Starts the process on first use, and again if it has ended. Threads take turns."""

    def __init__(self, flags: list[str], env: dict[str, str]) -> None:
        self._flags, self._env, self._cwd = flags, env, os.getcwd()
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._owner = 0

    def request(self, cmd: str, args: dict[str, Any]) -> dict[str, Any]:
        """Send one request and return its response."""
        line = json.dumps({"cmd": cmd, "args": args}, default=_plain).encode() + b"\n"
        with self._lock:
            try:
                if self._process is None or self._owner != os.getpid() or self._process.poll() is not None:
                    self._start()
                return self._exchange(line)
            except BaseException:
                # After an interruption, the next line read would answer this request and not the next.
                self.close()
                raise

    def close(self) -> None:
        """End the process."""
        if self._process is not None:
            self._process = None
            self._stop()

    def _start(self) -> None:
        self.close()
        command = [find_binary(), "daemon", *self._flags]
        try:
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=self._cwd, env={**os.environ, **self._env}
            )
        except OSError as error:
            raise LodeError(f"cannot start {command[0]}: {error}") from error
        self._owner = os.getpid()
        self._stop = weakref.finalize(self, _end, self._process, self._owner)
        self._exchange(b"")

    def _exchange(self, line: bytes) -> dict[str, Any]:
        process = self._process
        assert process and process.stdin and process.stdout
        with contextlib.suppress(BrokenPipeError):
            process.stdin.write(line)
            process.stdin.flush()
        answer = process.stdout.readline()
        if not answer.endswith(b"\n"):
            raise LodeError(f"lode daemon ended with status {process.wait()}; its message is on stderr")
        response: dict[str, Any] = json.loads(answer)
        return response


def _plain(value: Any) -> Any:
    """Turn a path, or a collection such as a set, into what JSON can hold."""
    return os.fspath(value) if isinstance(value, os.PathLike) else list(value)


def _end(process: subprocess.Popen[bytes], owner: int) -> None:
    if owner != os.getpid():  # a forked child must leave its parent's daemon alone
        return
    process.terminate()
    for pipe in (process.stdin, process.stdout):
        with contextlib.suppress(OSError):
            if pipe:
                pipe.close()
    process.wait()
