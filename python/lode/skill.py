"""Search this repository, its installed packages and past agent sessions: definitions, callers, outlines and APIs.

Make one `k = Lode()` and keep it; answers always reflect the files as they are now. `doc(Lode)` lists every method.

    k.symbols("fetch")                         # where a name is defined; use it before grep
    k.refs("Client.fetch")                     # who calls it
    k.skeleton("app/client.py")                # an outline; use it before reading a file
    k.context("retry a failed request")        # search by meaning; filters: package: path: file: lang: type:
    k.public_api("httpx")                      # what the installed version offers
    k.short_path("checkout", "httpx.post")     # how one reaches the other
    k.session_search("why exponential backoff")
"""

import contextlib
import importlib

from .client import Lode

Kosha = Lode

__all__ = ["Kosha", "Lode"]

# A sandboxed host lets a model call only what is allowed. pyskills is no dependency of this package.
with contextlib.suppress(ImportError):
    importlib.import_module("pyskills.core").allow({Lode: ...})
