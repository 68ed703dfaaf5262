"""Search a repository, its installed packages and past agent sessions."""

from .client import Lode
from .errors import AmbiguousError, LodeError, LodeWarning, NotFoundError, UsageError

__version__ = "0.1.0"

Kosha = Lode

__all__ = ["AmbiguousError", "Kosha", "Lode", "LodeError", "LodeWarning", "NotFoundError", "UsageError"]
