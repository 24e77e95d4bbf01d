"""The log of all that operators do: who, when, what and why."""
