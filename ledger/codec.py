"""Between typed events and the (type, data) text that the ledger stores."""

import re
from types import ModuleType
from typing import Any

import msgspec

from ledger.chain import canonical


class Codec:
    """For a module of events: the leaf subclasses of its `Event`, with `CardDealt` as `card_dealt`.

    An event that holds more than its type may store has a method `as_stored`, which gives what is written.
    """

    def __init__(self, module: ModuleType) -> None:
        self._names = {
            cls: re.sub(r"(?<!^)(?=[A-Z])", "_", cls.__name__).lower()
            for cls in vars(module).values()
            if isinstance(cls, type) and issubclass(cls, module.Event) and not cls.__subclasses__()
        }
        self._decoders: dict[str, msgspec.json.Decoder[Any]] = {
            name: msgspec.json.Decoder(cls) for cls, name in self._names.items()
        }

    @property
    def types(self) -> list[str]:
        return sorted(self._decoders)

    @property
    def classes(self) -> dict[str, type]:
        """By type, in the module's order."""
        return {name: cls for cls, name in self._names.items()}

    def encode(self, event: object) -> tuple[str, str]:
        return self._names[type(event)], canonical(
            event.as_stored() if hasattr(event, "as_stored") else event
        )

    def decode(self, type: str, data: str) -> Any:
        if type not in self._decoders:
            raise ValueError(f"{type!r} is not a known type of event")
        return self._decoders[type].decode(data)
