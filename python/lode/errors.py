"""What a call can raise."""


class LodeError(RuntimeError):
    """A call failed. The client stays usable."""


class UsageError(LodeError, ValueError):
    """The arguments are wrong, whatever is indexed."""


class NotFoundError(LodeError, LookupError):
    """The named symbol, file, package or session does not exist."""


class AmbiguousError(LodeError, LookupError):
    """The name has several meanings where only one makes sense."""


class LodeWarning(UserWarning):
    """An answer is empty because a name does not exist."""
