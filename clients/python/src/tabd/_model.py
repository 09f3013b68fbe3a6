"""The bases of the generated models."""

import re
from base64 import b64decode
from os import PathLike
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ConfigDict


def _to_camel_case(name: str) -> str:
    return re.sub("_([a-z])", lambda match: match[1].upper(), name)


class Model(BaseModel):
    # Extra fields are kept: in a result they come from a newer daemon, and in a param the daemon reports them.
    model_config = ConfigDict(
        alias_generator=_to_camel_case, validate_by_name=True, extra="allow", defer_build=True, protected_namespaces=()
    )


M = TypeVar("M", bound=Model)


class Result(Model):
    """The result of a method. `str()` returns its text."""

    text: str

    def __str__(self) -> str:
        return self.text

    def save(self, path: str | PathLike[str]) -> None:
        """Write the result as JSON, with the names that it had on the wire."""
        Path(path).write_text(self.model_dump_json(by_alias=True, exclude_unset=True, indent=2) + "\n", "utf-8")


class Picture(Model):
    """An image, as base64 in `data` or as a file at `path`."""

    data: str | None = None
    path: str | None = None

    def to_bytes(self) -> bytes:
        return Path(self.path).read_bytes() if self.path and not self.data else b64decode(self.data or "")

    def save(self, path: str | PathLike[str]) -> None:
        """Write the image."""
        Path(path).write_bytes(self.to_bytes())
