"""The error that bad input raises."""


class DataError(ValueError):
    """Its text is a sentence for the user that names the cause."""
