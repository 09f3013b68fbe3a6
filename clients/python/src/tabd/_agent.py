"""Natural-language goals. With an `AsyncBrowser`, `run` is awaited."""

from collections.abc import Coroutine, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Generic, TypeAlias, TypeVar, Unpack, cast, overload

from tabd._browser import AsyncBrowser, Browser
from tabd._generated.models import AgentResult, Category, PredicateSpec, Turn
from tabd._generated.options import RunOptions

R = TypeVar("R")
PendingResult: TypeAlias = Coroutine[Any, Any, AgentResult]


@dataclass(frozen=True)
class Task:
    """A goal, with its start URL and success conditions. The fields are those of `RunOptions`."""

    goal: str
    _: KW_ONLY
    id: str | None = None
    url: str | None = None
    category: Category | None = None
    recovery: bool | None = None
    success: Sequence[PredicateSpec | Mapping[str, Any]] | None = None
    schema: Mapping[str, Any] | None = None


class Agent(Generic[R]):
    """Runs goals in a browser's session, each with no memory of the last. `defaults` hold for every run."""

    @overload
    def __init__(self: "Agent[AgentResult]", browser: Browser, **defaults: Unpack[RunOptions]) -> None: ...
    @overload
    def __init__(self: "Agent[PendingResult]", browser: AsyncBrowser, **defaults: Unpack[RunOptions]) -> None: ...
    def __init__(self, browser: Browser | AsyncBrowser, **defaults: Unpack[RunOptions]) -> None:
        self._browser = browser
        self._defaults = defaults

    def run(self, task: str | Task, **options: Unpack[RunOptions]) -> R:
        """Run a goal. An unsuccessful run returns a result whose `success` is false."""
        fields = vars(task) if isinstance(task, Task) else {"goal": task}
        task_params = {name: field_value for name, field_value in fields.items() if field_value is not None}
        params: dict[str, Any] = {**self._defaults, **task_params, **options}
        return cast(R, self._browser.run_agent(**params))

    def conversation(self) -> "Conversation[R]":
        return Conversation(self)


class Conversation(Generic[R]):
    """Runs goals that may refer to earlier ones. `context` is the conversation history."""

    def __init__(self, agent: Agent[R], context: Sequence[Turn] = ()) -> None:
        self._agent = agent
        self.context = list(context)

    def run(self, task: str | Task, **options: Unpack[RunOptions]) -> R:
        options.setdefault("context", self.context)
        result = self._agent.run(task, **options)
        if isinstance(result, AgentResult):
            return cast(R, self._store_context(result))
        return cast(R, self._store_context_when_done(cast(PendingResult, result)))

    def clear(self) -> None:
        self.context = []

    def _store_context(self, result: AgentResult) -> AgentResult:
        self.context = list(result.context)
        return result

    async def _store_context_when_done(self, pending: PendingResult) -> AgentResult:
        return self._store_context(await pending)
