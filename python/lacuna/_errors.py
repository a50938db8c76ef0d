"""What the package raises."""


class LacunaError(Exception):
    """A call failed. The message is the one that the command would print."""


class OptionError(LacunaError, ValueError):
    """An option is unknown, out of range, or does not go with another."""
