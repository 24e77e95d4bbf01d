class KitError(Exception):
    """Its message is all that a bot's writer needs to see."""


class StrategyError(KitError):
    """A strategy could not be loaded, or gave no legal move."""
