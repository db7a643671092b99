"""The error for input that cannot be fitted."""


class SolverError(ValueError):
    """Input that cannot be fitted. The message is a plain sentence that names the cause."""
