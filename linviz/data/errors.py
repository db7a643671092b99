"""The errors that bad input raises."""


class DataError(ValueError):
    """Its text is a sentence for the user that names the cause."""


class AmbiguousTable(DataError):
    """The table can be read in more than one way, or only with another separator, header or decimal mark."""


class AmbiguousDates(AmbiguousTable):
    """A column in use holds dates whose order of day and month is unknown."""


class UnlikeColumn(DataError):
    """Further rows for a table hold something else than its column of the same name."""
