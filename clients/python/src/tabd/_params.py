"""Python values as the daemon's params. `None` stands for a param that is not given."""

import json
import math
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from tabd._generated.errors import InvalidParamsError
from tabd._generated.models import Element
from tabd._model import M, Model


def given(name: str, value: object) -> dict[str, object]:
    return {} if value is None else {name: value}


def milliseconds(seconds: float | None) -> int | None:
    if seconds is None:
        return None
    if not isinstance(seconds, int | float) or not 0 <= seconds < math.inf:
        raise InvalidParamsError(f"`timeout` must be a number of seconds, 0 or more, not {seconds!r}")
    return math.ceil(seconds * 1000)


def many(value: object) -> list[Any] | None:
    """A list, for which a single value may stand."""
    if value is None:
        return None
    if isinstance(value, str | bytes | Mapping | Model) or not isinstance(value, Iterable):
        return [value]
    return list(value)


def path(value: str | os.PathLike[str] | None) -> str | None:
    if value is None:
        return None
    if not isinstance(value, str | os.PathLike):
        raise InvalidParamsError(f"expected a path, not {value!r}")
    return str(Path(value).absolute())


def paths(values: object) -> list[str | None] | None:
    return None if values is None else [path(value) for value in many(values) or []]


def model(kind: type[M], value: object) -> M | None:
    try:
        return None if value is None else kind.model_validate(value)
    except ValidationError as error:
        causes = (": ".join([*map(str, each["loc"]), each["msg"]]) for each in error.errors())
        raise InvalidParamsError(f"not a valid {kind.__name__}: {'; '.join(causes)}") from None


def models(kind: type[M], values: object) -> list[M | None] | None:
    return None if values is None else [model(kind, value) for value in many(values) or []]


def find_elements(value: object) -> list[Element]:
    if isinstance(value, Element):
        return [value]
    if isinstance(value, Model | Mapping):
        value = list(dict(value).values())
    return [element for part in value for element in find_elements(part)] if isinstance(value, list) else []


def _to_json_value(value: object) -> object:
    if isinstance(value, Element):
        return value.id
    if isinstance(value, Model):
        aliases = {name: field.serialization_alias for name, field in type(value).model_fields.items()}
        return {aliases.get(name) or name: field_value for name, field_value in value if field_value is not None}
    if isinstance(value, os.PathLike):
        return path(value)
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"a {type(value).__name__} has no form in JSON")


_ENCODER = json.JSONEncoder(default=_to_json_value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))


def encode(message: Mapping[str, object]) -> bytes:
    """One line of JSON-RPC."""
    try:
        return (_ENCODER.encode({"jsonrpc": "2.0", **message}) + "\n").encode()
    except (TypeError, ValueError) as error:
        raise InvalidParamsError(f"the params of {message.get('method')} cannot be sent: {error}") from None
