from collections.abc import Callable
from typing import Generic, TypeVar

from tabd._generated.models import Element

R = TypeVar("R")


class Expectation(Generic[R]):
    """Assertions on an element. Each waits for its condition, by default 5 s, or raises `ExpectationFailedError`."""

    def __init__(self, expect_that: Callable[..., R], element: Element | int | str, timeout: float | None) -> None:
        self._expect_that = expect_that
        self._element = element
        self._timeout = timeout

    def _assert_predicate(self, predicate: str, timeout: float | None, *args: object) -> R:
        timeout = self._timeout if timeout is None else timeout
        return self._expect_that(predicate=predicate, args=[self._element, *args], timeout=timeout)

    def to_exist(self, *, timeout: float | None = None) -> R:
        return self._assert_predicate("exists", timeout)

    def not_to_exist(self, *, timeout: float | None = None) -> R:
        return self._assert_predicate("not_exists", timeout)

    def to_be_visible(self, *, timeout: float | None = None) -> R:
        return self._assert_predicate("visible", timeout)

    def to_be_checked(self, checked: bool = True, *, timeout: float | None = None) -> R:
        return self._assert_predicate("checked", timeout, checked)

    def to_have_text(self, text: str, *, timeout: float | None = None) -> R:
        return self._assert_predicate("has_text", timeout, text)

    def to_have_value(self, value: str, *, timeout: float | None = None) -> R:
        return self._assert_predicate("has_value", timeout, value)

    def to_have_count(self, count: int, *, timeout: float | None = None) -> R:
        return self._assert_predicate("count", timeout, count)
