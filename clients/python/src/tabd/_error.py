from collections.abc import Mapping
from typing import Any

from pydantic.alias_generators import to_snake

from tabd._generated.models import Element


class TabdError(Exception):
    """A failed call. Each kind has a subclass; a kind from a newer daemon raises this class.

    `input_dispatched` is true if input reached the page, or may have, so repeating the call could repeat its effect.
    """

    kind: str = "protocol"

    def __init__(
        self,
        message: str,
        hint: str | None = None,
        evidence: Mapping[str, Any] | None = None,
        *,
        input_dispatched: bool = False,
    ) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint
        self.input_dispatched = input_dispatched
        self.evidence = dict(evidence or {})

    def __str__(self) -> str:
        return f"{self.message}\nhint: {self.hint}" if self.hint else self.message

    @property
    def candidates(self) -> list[Element]:
        """The elements that matched, or that came nearest."""
        found = self.evidence.get("candidates", [])
        return [Element.model_validate(each) for each in found if isinstance(each, dict) and "bbox" in each]


def error_from_wire(error: Mapping[str, Any]) -> TabdError:
    data = dict(error["data"]) if isinstance(error.get("data"), dict) else {}
    kind, hint = data.pop("kind", TabdError.kind), data.pop("hint", None)
    input_dispatched = data.pop("inputDispatched", False) is True
    subclass = next((each for each in TabdError.__subclasses__() if each.kind == kind), TabdError)
    evidence = {to_snake(name): value for name, value in data.items()}
    failure = subclass(error["message"], hint, evidence, input_dispatched=input_dispatched)
    failure.kind = kind
    return failure
