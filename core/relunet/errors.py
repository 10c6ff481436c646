"""What relunet raises on bad input."""


class NetworkError(ValueError):
    """A network, or something to build one from, is not valid."""


class ShapeError(NetworkError):
    """Two shapes do not fit. The message names both."""


class FormatError(NetworkError):
    """A file does not hold a valid network."""


class RoundingWarning(UserWarning):
    """A network that was read or written is not exactly the one that was given, so a verdict is about only one."""
