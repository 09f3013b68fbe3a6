# Generated from proto/openrpc.json by codegen.js. Do not edit.
from __future__ import annotations

from typing import Any, Literal, TypeAlias

from pydantic import Field, SkipValidation

from tabd._model import Model, Picture, Result

__all__ = [
    "ActResult",
    "ActionResult",
    "AgentResult",
    "AgentStep",
    "BatchCall",
    "BatchResult",
    "BrowserInfo",
    "Button",
    "Caller",
    "CaptchaPolicy",
    "Category",
    "CdpResult",
    "ChangedRegion",
    "Changes",
    "ChosenBy",
    "ColorScheme",
    "CompareScreenshotResult",
    "ConnectResult",
    "ConsoleMessage",
    "ConsoleResult",
    "Cookie",
    "CurrentTabResult",
    "Dialog",
    "DialogAction",
    "DismissOverlaysResult",
    "Done",
    "Download",
    "DownloadState",
    "Element",
    "Emulate",
    "Ending",
    "EventKind",
    "ExecuteJsResult",
    "Failure",
    "FieldValue",
    "FindBarrierResult",
    "FindResult",
    "Fingerprint",
    "FormField",
    "GetCookiesResult",
    "GetStorageResult",
    "HandoffEnd",
    "HandoffResult",
    "HelloResult",
    "HoldsResult",
    "HttpGetResult",
    "IdentifyResult",
    "Image",
    "ImageFormat",
    "InputEvent",
    "InputKind",
    "InspectResult",
    "Inspection",
    "Language",
    "Level",
    "ListRoutesResult",
    "ListTabsResult",
    "Listener",
    "Navigation",
    "NetworkResult",
    "NetworkSpeed",
    "OpenUrlsResult",
    "OpenedUrl",
    "Outcome",
    "PageInfoResult",
    "PageSnapshot",
    "Paper",
    "Permissions",
    "PickResult",
    "Planning",
    "Policy",
    "Position",
    "PredicateName",
    "PredicateSpec",
    "ProcessEnvironment",
    "QueryResult",
    "ReadFormat",
    "ReadResult",
    "Rect",
    "Repair",
    "RequestResult",
    "RequestSummary",
    "RouteInfo",
    "RouteResult",
    "RunScriptResult",
    "RunTaskResult",
    "SameSite",
    "SaveStateResult",
    "ScreenshotResult",
    "SessionInfo",
    "SessionListResult",
    "SessionNewResult",
    "Size",
    "Snapshot",
    "SourcePlace",
    "StatusResult",
    "StepNotice",
    "StopResult",
    "StorageArea",
    "StreamMessage",
    "StyleRule",
    "Submitter",
    "Subscription",
    "TabInfo",
    "TaskFailure",
    "TaskResult",
    "Timing",
    "TokensUsed",
    "TraceStartResult",
    "Turn",
    "Verdict",
    "Viewport",
    "VisualCues",
    "Vital",
    "VitalsResult",
    "WaitUntil",
    "WrittenFile",
]
ImageFormat: TypeAlias = Literal["png", "jpeg"]
DownloadState: TypeAlias = Literal["in_progress", "completed", "failed"]
ReadFormat: TypeAlias = Literal["markdown", "text", "raw"]
Outcome: TypeAlias = Literal["no_change", "dom_updated", "navigated", "dialog"]
ChosenBy: TypeAlias = Literal["query", "words", "executor", "vision"]
Ending: TypeAlias = Literal[
    "done",
    "criteria_unmet",
    "gave_up",
    "step_failed",
    "unconfirmed",
    "loop",
    "step_limit",
    "time_limit",
    "token_limit",
    "captcha",
    "login",
    "model_error",
]
Level: TypeAlias = Literal["debug", "info", "warning", "error"]
HandoffEnd: TypeAlias = Literal["resumed", "cleared"]
SameSite: TypeAlias = Literal["Lax", "Strict", "None"]
WaitUntil: TypeAlias = Literal["load", "commit", "domcontentloaded", "networkidle"]
PredicateName: TypeAlias = Literal[
    "exists",
    "not_exists",
    "visible",
    "has_text",
    "has_value",
    "count",
    "checked",
    "url_contains",
    "url_matches",
    "title_contains",
    "network_idle",
    "js",
    "all_of",
    "any_of",
]
Button: TypeAlias = Literal["left", "right", "middle"]
FieldValue: TypeAlias = "bool | str | float | list[str]"
Category: TypeAlias = Literal["navigation", "search", "extraction", "form", "transaction"]
Planning: TypeAlias = Literal["upfront", "stepwise"]
CaptchaPolicy: TypeAlias = Literal["abort", "handoff", "command", "callback"]
DialogAction: TypeAlias = Literal["accept", "dismiss"]
Paper: TypeAlias = Literal["letter", "legal", "a3", "a4", "a5"]
Failure: TypeAlias = Literal["failed", "aborted", "timedout", "refused", "reset", "unresolved", "offline"]
ColorScheme: TypeAlias = Literal["light", "dark"]
NetworkSpeed: TypeAlias = Literal["full", "fast-4g", "slow-4g", "3g"]
Language: TypeAlias = Literal["typescript", "python"]
InputKind: TypeAlias = Literal["mouse_move", "mouse_down", "mouse_up", "wheel", "key", "text"]
EventKind: TypeAlias = Literal[
    "tab", "navigation", "dialog", "console", "download", "session", "step", "handoff", "pick"
]
StorageArea: TypeAlias = Literal["local", "session"]


class Viewport(Model):
    width: float
    height: float


class Element(Model):
    """An element's live value and states. Those that do not apply are absent."""

    id: int
    """Stays with the element for the life of its document."""
    role: str
    text: str
    """The accessible name; for what has none, such as a row, the visible text."""
    importance: int
    """From 0 to 1000."""
    bbox: Rect
    visual_cues: VisualCues
    in_viewport: bool
    is_occluded: bool
    z_index: int
    context: str | None = None
    """The text of the row, card or dialog that holds it."""
    value: str | None = None
    """A field's value; `•••` for a password."""
    checked: bool | None = None
    mixed: bool | None = None
    """A checkbox is neither on nor off."""
    selected: bool | None = None
    expanded: bool | None = None
    pressed: bool | None = None
    current: bool | None = None
    """It marks the current page or step."""
    disabled: bool | None = None
    readonly: bool | None = None
    required: bool | None = None
    focused: bool | None = None
    modal: bool | None = None
    scrollable: bool | None = None
    """It has more content than it shows, and scrolls."""
    invalid: str | None = None
    """It was marked as invalid: the message, which may be empty."""
    level: int | None = None
    """A heading's level."""
    input_type: str | None = None
    """An input's type, where the role does not tell it."""
    placeholder: str | None = None
    href: str | None = None
    testid: str | None = None
    markup: str | None = None
    """What the markup calls an element that has no name: its id, class or image."""
    options: list[str] | None = None
    """The first options of a select."""
    option_count: int | None = None


class Rect(Model):
    """A box in CSS pixels, from the top left of the viewport."""

    x: float
    y: float
    width: float
    height: float


class VisualCues(Model):
    is_primary: bool
    """It looks like the main action of its form, dialog or page."""
    is_clickable: bool
    background_color: str | None = None
    """A CSS colour. Absent where it is transparent, and off screen."""


class Image(Picture, Model):
    format: SkipValidation[ImageFormat]
    width: int
    height: int
    scale: float
    """Image pixels for each CSS pixel: 1 unless it was shrunk."""
    area: Rect
    """The part of the page that it shows, from the top left of the page."""
    cut: float | None = None
    """The height below `area` that was left out, in CSS pixels."""
    path: str | None = None
    data: str | None = None
    """Base64, when there is no `path`."""


class Dialog(Model):
    """An open alert, confirm, prompt or beforeunload dialog."""

    type: str
    message: str
    default_prompt: str | None = None


class Download(Model):
    url: str
    filename: str
    state: SkipValidation[DownloadState]
    path: str | None = None
    """Where the file is, once complete."""
    bytes: int


class Changes(Model):
    """What an action did to the page, a line each, as in `text` but with no budget."""

    added: list[str]
    removed: list[str]
    changed: list[str]
    transient: list[str]
    """Messages that came and went."""


class PageSnapshot(Model):
    url: str
    title: str
    viewport: Viewport
    elements: list[Element]
    """In document order."""
    messages: list[str]
    """The text that is styled as an error or a notice."""
    omitted: int
    """About how many elements were left out."""
    loading: bool
    """The document has not finished loading."""
    screenshot: Image | None = None


class TabInfo(Model):
    target_id: str
    url: str
    title: str
    current: bool
    """It is the session's current tab."""
    session: str | None = None
    """The session that owns it. A tab with none is the user's."""
    opener_id: str | None = None


class AgentStep(Model):
    """One action that was made."""

    intent: str
    """The words that it carries out."""
    method: str
    """Without `browser_`."""
    params: dict[str, Any]
    """In a run, and with `durable`, a query stands in place of an id."""
    chosen_by: SkipValidation[ChosenBy] | None = None
    """How its element was chosen."""
    ok: bool
    verified: bool
    """A predicate that was false before it came true."""
    notices: list[str]
    """What happened in the session before it."""
    errors: list[str]
    """The page errors that it caused."""
    text: str
    """Its answer, or why it failed."""


class TokensUsed(Model):
    input: int
    output: int
    total: int


class Turn(Model):
    """An earlier goal of a conversation, and how it ended."""

    goal: str
    answer: str


class OpenedUrl(Model):
    url: str
    ok: bool
    target_id: str | None = None
    title: str | None = None
    status: int | None = None
    error: str | None = None


class ConsoleMessage(Model):
    level: SkipValidation[Level]
    uncaught: bool
    """It is an uncaught exception or an unhandled rejection."""
    text: str
    earlier_page: bool
    """It came before the page was last loaded."""
    count: int
    """How often it came."""
    stack: list[SourcePlace]


class SourcePlace(Model):
    """A place in a script or a style sheet: in the original file, where there is a source map."""

    url: str
    line: int
    """From 1."""
    column: int
    """From 1."""
    function: str | None = None
    source: str | None = None
    """The text of the line, where the source map has it."""


class RequestSummary(Model):
    id: int
    """For `browser_request`."""
    method: str
    url: str
    type: str
    """Such as `document`, `fetch`, `script` or `websocket`."""
    status: int | None = None
    failure: str | None = None
    """The network error, or why it was blocked."""
    duration_ms: float | None = None
    bytes: int
    mocked: bool
    """A route answered it."""


class Timing(Model):
    """In milliseconds; -1 is a phase that did not happen."""

    blocked: float
    dns: float
    connect: float
    ssl: float
    send: float
    wait: float
    receive: float


class StreamMessage(Model):
    """A WebSocket frame or a server-sent event."""

    sent: bool
    """The page sent it."""
    data: str


class StyleRule(Model):
    selector: str
    """`style attribute` for the element's own."""
    place: SourcePlace | None = None
    """Absent for the browser's own rules."""
    declarations: dict[str, str]
    """The declarations that won."""
    overridden: list[str]
    """Those that lost to another rule."""
    inherited: bool


class Listener(Model):
    event: str
    on: str | None = None
    """The ancestor that listens, if not the element itself."""
    place: SourcePlace | None = None


class Vital(Model):
    value: float
    """In milliseconds; CLS has no unit."""
    rating: str
    """`good`, `needs improvement` or `poor`."""
    element: Element | None = None
    """The element to blame."""


class ChangedRegion(Model):
    rect: Rect
    """In the picture's pixels."""
    elements: list[Element]


class RouteInfo(Model):
    id: int
    pattern: str
    action: str
    """What it does, in words."""
    hits: int


class TaskResult(Model):
    name: str
    path: str
    ok: bool
    duration_ms: int
    outputs: dict[str, Any]
    repairs: list[Repair]
    page_errors: list[StepNotice]
    """The exceptions and 5xx responses that `expected_errors` lists."""
    skipped: list[StepNotice]
    """The optional steps that failed."""
    pinned: int | None = None
    """With `pin`, how many `act` steps were replaced, and how many could not be."""
    unpinned: int | None = None
    failure: TaskFailure | None = None
    trace: str | None = None


class Repair(Model):
    line: int
    from_: str = Field(validation_alias="from", serialization_alias="from")
    to: str


class StepNotice(Model):
    """Something that went wrong in a step and did not fail the task."""

    path: str
    line: int
    message: str


class TaskFailure(Model):
    step: int
    """From 1."""
    path: str
    """The file that has the step, which may be an included one."""
    line: int
    reason: str
    snapshot: str | None = None
    screenshot: str | None = None


class Fingerprint(Model):
    """What is known of an element, by which it can be found again after the page has changed."""

    id: int | None = None
    """Its id in this session."""
    query: str | None = None
    """A query that finds it and nothing else."""
    role: str
    name: str
    marks: list[str]
    """Its test id, `id`, `name`, address and placeholder, each as `kind=value`."""
    row: str | None = None
    """The words that tell its row from the others: as a rule, its first cell."""
    context: str | None = None
    """The text of its row."""
    heading: str | None = None
    others: list[str]
    """The names of other controls that could be taken for it."""
    secret: bool | None = None
    """It holds a password."""
    expands: bool | None = None
    """It opens or closes a part of the page."""
    submits: Submitter | None = None
    """The form that a click on it, or Enter in it, submits; and by which button."""


class Submitter(Model):
    form: str
    button: str
    invalid: bool
    """The browser would refuse to send it."""


class Inspection(Model):
    element: Element
    html: str
    """Its opening tag."""
    query: str
    """A query that finds it and nothing else, and that does not depend on ids."""
    styles: dict[str, str]
    rules: list[StyleRule]
    """The strongest first."""
    listeners: list[Listener]
    covered_by: Element | None = None
    hidden_because: str | None = None
    """Why it cannot be seen."""


class SessionInfo(Model):
    session: str
    isolated: bool
    profile: str | None = None
    tabs: int
    url: str | None = None
    """The URL of its current tab."""
    recording: bool
    handoff: str | None = None
    """What a person is being asked to do, during a hand-off."""


class Cookie(Model):
    """A cookie, as in Playwright's `storageState`."""

    name: str
    value: str
    domain: str
    path: str
    expires: float
    """Seconds since 1970; -1 for a cookie that ends with the browser."""
    http_only: bool
    secure: bool
    same_site: SkipValidation[SameSite]
    partition_key: str | None = None
    """The top-level site of a partitioned cookie."""
    cr_has_cross_site_ancestor: bool | None = Field(
        default=None, validation_alias="_crHasCrossSiteAncestor", serialization_alias="_crHasCrossSiteAncestor"
    )


class BrowserInfo(Model):
    product: str
    """Such as `Chrome/156.0.8078.73`."""
    pid: int | None = None
    """Absent for a browser that tabd did not launch."""
    headless: bool
    profile: str | None = None
    endpoint: str | None = None


class PredicateSpec(Model):
    """A predicate as it is written."""

    predicate: SkipValidation[PredicateName]
    args: list[Any] | None = None


class FormField(Model):
    element: Element | int | str
    value: FieldValue


class BatchCall(Model):
    method: str
    """With or without `browser_`."""
    params: dict[str, Any] | None = None


class Size(Model):
    width: int
    height: int


class Position(Model):
    latitude: float
    longitude: float


class InputEvent(Model):
    """One thing that a person did in a live view."""

    type: SkipValidation[InputKind]
    x: float | None = None
    """For the mouse, in CSS pixels of the viewport."""
    y: float | None = None
    button: SkipValidation[Button] | None = None
    """The button that went down or up, or that is held during a move."""
    clicks: int | None = None
    """2 for the second press of a double click. Default: 1."""
    delta_x: float | None = None
    delta_y: float | None = None
    key: str | None = None
    """A key to press and release, as `KeyboardEvent.key` names it."""
    text: str | None = None
    """Text to insert, as from a paste or an input method."""
    modifiers: int | None = None
    """The keys that are held, added up: Alt 1, Ctrl 2, Meta 4, Shift 8."""


class Emulate(Model):
    """Emulate a device, a locale or a network in the session's tabs, later ones too. What is not named stays."""

    device: str | None = None
    """Such as `iphone-15`, `pixel-8`, `ipad` or `desktop`: its viewport, scale, touch and user agent."""
    viewport: Size | None = None
    """In CSS pixels."""
    scale: float | None = None
    """Device pixels for each CSS pixel."""
    touch: bool | None = None
    """Have a touch screen, on which clicks are taps."""
    color_scheme: SkipValidation[ColorScheme] | None = None
    """The preferred colour scheme."""
    reduced_motion: bool | None = None
    """Prefer reduced motion."""
    locale: str | None = None
    """Such as `de-DE`."""
    timezone: str | None = None
    """Such as `Europe/Berlin`."""
    offline: bool | None = None
    """Cut the network."""
    network: SkipValidation[NetworkSpeed] | None = None
    """Slow the network."""
    cpu: float | None = None
    """Slow the processor by this factor."""
    user_agent: str | None = None
    """The `User-Agent`."""
    geolocation: Position | None = None
    """The position that pages get."""
    reset: bool | None = None
    """Undo all emulation first."""


class Permissions(Model):
    """Grant or deny permissions. What is not granted is denied, with no prompt."""

    grant: list[str] | None = None
    """Such as `geolocation`, `notifications`, `clipboard-read`, `clipboard-write`, `camera` or `microphone`."""
    deny: list[str] | None = None
    """The same names."""
    origin: str | None = None
    """Default: every origin in an isolated session, else that of the current page."""


class Caller(Model):
    """What a client says of itself."""

    cwd: str | None = None
    """The directory that relative paths start from."""
    env: dict[str, str] | None = None
    """The caller's `TABD_*`, `CI`, display and model variables."""
    headless: bool | None = None
    """Demands a browser without a window (true) or with one (false)."""
    policy: Policy | None = None
    identity: str | None = None
    """Tells a confined caller from others with the same policy; its sessions are its own."""
    joins: str | None = None
    """One more session that a confined caller may use."""
    ephemeral: bool | None = None
    """The sessions that it creates end with this connection, but for the one that it joins."""
    text_only: bool | None = None
    """Leaves out every member of a result but `text`."""
    observer: bool | None = None
    """Watches sessions without changing what their other callers are told. It has ids of its own."""


class Policy(Model):
    """What a caller may reach. It passes to all that the caller starts, and only ever tightens."""

    allow: list[str] | None = None
    """If not empty, the only sites that may be reached: `host`, `*.host` or `host:port`."""
    deny: list[str] | None = None
    """Sites that may not be reached: `host` or `*.host`."""
    confine: list[str] | None = None
    """Confines the caller: the only directories that it may read and write."""


class ProcessEnvironment(Model):
    """The working directory and environment variables of a client's process."""

    cwd: str | None = None
    """Selects the git work tree, and is the base of relative paths in `TABD_CONFINE`."""
    env: dict[str, str] | None = None
    """The daemon reads `TABD_SESSION`, `TABD_ALLOW`, `TABD_DENY` and `TABD_CONFINE`."""


class Navigation(Result):
    """The result of `browser_navigate`, `browser_go_back`, `browser_go_forward`, `browser_reload`,
    `browser_new_tab`.
    """

    text: str
    """The answer in words, within its budget."""
    target_id: str
    status: int | None = None
    """The HTTP status of the document."""
    url: str
    title: str
    viewport: Viewport
    elements: list[Element]
    """In document order."""
    messages: list[str]
    """The text that is styled as an error or a notice."""
    omitted: int
    """About how many elements were left out."""
    loading: bool
    """The document has not finished loading."""
    screenshot: Image | None = None
    dialog: Dialog | None = None
    errors: list[str]
    """Exceptions, console errors and failed requests while it loaded."""
    download: Download | None = None
    """The URL was a download, and the tab stayed where it was."""


class Done(Result):
    """The result of `browser_wait_for_load`, `browser_wait`, `browser_highlight`, `browser_close_tab`,
    `browser_authenticate`, `browser_emulate`, `browser_permissions`, `browser_record_start`, `browser_input`,
    `browser_resume`, `browser_session_close`, `browser_disconnect`, `browser_unsubscribe`, `browser_set_cookie`,
    `browser_clear_cookies`, `browser_set_storage`, `browser_clear_storage`, `browser_cancel`.
    """

    text: str
    """The answer in words, within its budget."""


class Snapshot(Result):
    """The result of `browser_snapshot`."""

    text: str
    """The answer in words, within its budget."""
    url: str
    title: str
    viewport: Viewport
    elements: list[Element]
    """In document order."""
    messages: list[str]
    """The text that is styled as an error or a notice."""
    omitted: int
    """About how many elements were left out."""
    loading: bool
    """The document has not finished loading."""
    screenshot: Image | None = None


class QueryResult(Result):
    """The result of `browser_query`."""

    text: str
    """The answer in words, within its budget."""
    elements: list[Element]
    """In document order."""
    count: int
    """How many match, also past `limit`."""


class FindResult(Result):
    """The result of `browser_find`."""

    text: str
    """The answer in words, within its budget."""
    element: Element
    count: int
    """How many match."""


class Verdict(Result):
    """The result of `browser_wait_for`, `browser_expect`."""

    text: str
    """The answer in words, within its budget."""
    duration_ms: int
    element: Element | None = None
    """The element that met the condition."""


class HoldsResult(Result):
    """The result of `browser_holds`."""

    text: str
    """The answer in words, within its budget."""
    holds: list[bool]
    """One for each predicate, in their order."""


class ReadResult(Result):
    """The result of `browser_read`."""

    text: str
    """The answer in words, within its budget."""
    url: str
    title: str
    format: SkipValidation[ReadFormat]
    content: str
    length: int | None = None
    """The length of the whole, in bytes. Absent where the page was read only as far as this part."""
    next_offset: int | None = None
    """The `offset` that continues; absent at the end."""


class ScreenshotResult(Picture, Result):
    """The result of `browser_screenshot`."""

    text: str
    """The answer in words, within its budget."""
    format: SkipValidation[ImageFormat]
    width: int
    height: int
    scale: float
    """Image pixels for each CSS pixel: 1 unless it was shrunk."""
    area: Rect
    """The part of the page that it shows, from the top left of the page."""
    cut: float | None = None
    """The height below `area` that was left out, in CSS pixels."""
    path: str | None = None
    data: str | None = None
    """Base64, when there is no `path`."""


class ActionResult(Result):
    """The result of `browser_click`, `browser_fill`, `browser_type`, `browser_fill_form`, `browser_select`,
    `browser_check`, `browser_press_key`, `browser_hover`, `browser_focus`, `browser_drag`, `browser_scroll`,
    `browser_upload`, `browser_mouse_move`, `browser_mouse_down`, `browser_mouse_up`, `browser_handle_dialog`.
    """

    text: str
    """The answer in words, within its budget."""
    outcome: SkipValidation[Outcome]
    url: str
    url_changed: bool
    duration_ms: int
    settled: bool
    """False if it stopped waiting; `pending` says for what."""
    pending: list[str]
    element: Element | None = None
    """The element that was acted on, as it is now."""
    changes: Changes
    elements: list[Element]
    """The elements that `text` shows as new or changed."""
    errors: list[str]
    """Exceptions, console errors and failed requests that it caused."""
    snapshot: PageSnapshot | None = None
    """The new page, after a navigation."""
    dialog: Dialog | None = None
    new_tabs: list[TabInfo]
    downloads: list[Download]
    file_chooser: bool
    """A file chooser opened; `browser_upload` with no element answers it."""


class DismissOverlaysResult(Result):
    """The result of `browser_dismiss_overlays`."""

    text: str
    """The answer in words, within its budget."""
    closed: list[str]
    """The overlays that were closed, and by which control."""
    remaining: list[str]
    """Overlays that have no refusing or closing control."""


class BatchResult(Result):
    """The result of `browser_batch`."""

    text: str
    """The answer in words, within its budget."""
    results: list[Any]


class ActResult(Result):
    """The result of `browser_act`."""

    text: str
    """The answer in words, within its budget."""
    steps: list[AgentStep]
    action: Any = None
    """The result of the last step, if that was an action."""
    model_calls: int
    tokens_used: TokensUsed


class AgentResult(Result):
    """The result of `browser_run_agent`."""

    text: str
    """The answer in words, within its budget."""
    id: str
    success: bool
    """The caller's criteria hold on the page; with none, the run ended with its own checks holding."""
    verified: bool
    """The caller gave criteria, and they hold."""
    ending: SkipValidation[Ending]
    """Why the run ended."""
    answer: str
    data: Any = None
    """What was extracted. It fits `schema`."""
    url: str
    steps: list[AgentStep]
    fallback_used: bool
    """Upfront planning failed, and stepwise planning took over."""
    replans: int
    model_calls: int
    tokens_used: TokensUsed
    duration_ms: int
    trace: str | None = None
    saved: str | None = None
    """The task file that was written."""
    context: list[Turn]
    """The conversation so far. Give it to the next run to keep it."""


class OpenUrlsResult(Result):
    """The result of `browser_open_urls`."""

    text: str
    """The answer in words, within its budget."""
    results: list[OpenedUrl]
    """One for each URL, in their order."""


class ListTabsResult(Result):
    """The result of `browser_list_tabs`."""

    text: str
    """The answer in words, within its budget."""
    tabs: list[TabInfo]


class CurrentTabResult(Result):
    """The result of `browser_current_tab`, `browser_switch_tab`."""

    text: str
    """The answer in words, within its budget."""
    target_id: str
    url: str
    title: str
    current: bool
    """It is the session's current tab."""
    session: str | None = None
    """The session that owns it. A tab with none is the user's."""
    opener_id: str | None = None


class PageInfoResult(Result):
    """The result of `browser_page_info`."""

    text: str
    """The answer in words, within its budget."""
    url: str
    title: str
    width: float | None = None
    height: float | None = None
    scroll_x: float | None = None
    scroll_y: float | None = None
    page_width: float | None = None
    page_height: float | None = None
    dialog: Dialog | None = None
    """Present in place of the sizes while a dialog blocks the page."""


class ExecuteJsResult(Result):
    """The result of `browser_execute_js`."""

    text: str
    """The answer in words, within its budget."""
    value: Any
    """The result as JSON; `undefined` is null."""


class HttpGetResult(Result):
    """The result of `browser_http_get`."""

    text: str
    """The answer in words, within its budget."""
    url: str
    """The URL after redirects."""
    status: int
    headers: dict[str, str]
    body: str
    truncated: bool
    """The body was longer than `maxBytes`."""


class CdpResult(Result):
    """The result of `browser_cdp`."""

    text: str
    """The answer in words, within its budget."""
    result: Any


class ConsoleResult(Result):
    """The result of `browser_console`."""

    text: str
    """The answer in words, within its budget."""
    messages: list[ConsoleMessage]
    """Oldest first."""
    dropped: int
    """How many were dropped because the buffer was full."""


class NetworkResult(Result):
    """The result of `browser_network`."""

    text: str
    """The answer in words, within its budget."""
    requests: list[RequestSummary]
    """Oldest first."""
    dropped: int
    """How many were dropped because the buffer was full."""


class RequestResult(Result):
    """The result of `browser_request`."""

    text: str
    """The answer in words, within its budget."""
    id: int
    """For `browser_request`."""
    method: str
    url: str
    type: str
    """Such as `document`, `fetch`, `script` or `websocket`."""
    status: int | None = None
    failure: str | None = None
    """The network error, or why it was blocked."""
    duration_ms: float | None = None
    bytes: int
    mocked: bool
    """A route answered it."""
    request_headers: dict[str, str]
    response_headers: dict[str, str]
    timing: Timing
    initiator: SourcePlace | None = None
    """Where in a script it was made."""
    request_body: str | None = None
    response_body: str | None = None
    """Absent if it is binary, or the browser no longer has it."""
    truncated: bool
    """A body was longer than `maxBytes`."""
    messages: list[StreamMessage]
    path: str | None = None


class WrittenFile(Result):
    """The result of `browser_har`, `browser_pdf`, `browser_record_stop`, `browser_export`, `browser_trace_show`."""

    text: str
    """The answer in words, within its budget."""
    path: str
    bytes: int


class InspectResult(Result):
    """The result of `browser_inspect`."""

    text: str
    """The answer in words, within its budget."""
    element: Element
    html: str
    """Its opening tag."""
    query: str
    """A query that finds it and nothing else, and that does not depend on ids."""
    styles: dict[str, str]
    rules: list[StyleRule]
    """The strongest first."""
    listeners: list[Listener]
    covered_by: Element | None = None
    hidden_because: str | None = None
    """Why it cannot be seen."""


class VitalsResult(Result):
    """The result of `browser_vitals`."""

    text: str
    """The answer in words, within its budget."""
    lcp: Vital | None = None
    cls: Vital | None = None
    inp: Vital | None = None
    ttfb: Vital | None = None


class CompareScreenshotResult(Result):
    """The result of `browser_compare_screenshot`."""

    text: str
    """The answer in words, within its budget."""
    changed: float
    """The share of pixels that differ, from 0 to 1."""
    changed_pixels: int
    regions: list[ChangedRegion]
    """The largest first; at most 20."""
    diff_path: str | None = None
    """The difference image, if anything differs."""
    saved_baseline: bool
    """The baseline was written, and nothing was compared."""


class RouteResult(Result):
    """The result of `browser_route`."""

    text: str
    """The answer in words, within its budget."""
    id: int
    pattern: str
    action: str
    """What it does, in words."""
    hits: int


class ListRoutesResult(Result):
    """The result of `browser_list_routes`, `browser_unroute`."""

    text: str
    """The answer in words, within its budget."""
    routes: list[RouteInfo]


class RunScriptResult(Result):
    """The result of `browser_run_script`."""

    text: str
    """The answer in words, within its budget."""
    value: Any
    """What the script returned."""
    content: Any = None
    """Its `content` and `details`, if it returned those."""
    details: Any = None
    logs: list[str]
    """What it logged: the last 200 lines."""


class RunTaskResult(Result):
    """The result of `browser_run_task`."""

    text: str
    """The answer in words, within its budget."""
    tasks: list[TaskResult]


class IdentifyResult(Result):
    """The result of `browser_identify`."""

    text: str
    """The answer in words, within its budget."""
    elements: list[Fingerprint]


class TraceStartResult(Result):
    """The result of `browser_trace_start`, `browser_trace_stop`."""

    text: str
    """The answer in words, within its budget."""
    path: str


class Subscription(Result):
    """The result of `browser_screencast`, `browser_subscribe`."""

    text: str
    """The answer in words, within its budget."""
    subscription: int


class PickResult(Result):
    """The result of `browser_pick`."""

    text: str
    """The answer in words, within its budget."""
    element: Element
    query: str
    """A query that finds it and nothing else, and that does not depend on ids."""
    screenshot: Image | None = None
    """The element alone."""
    inspection: Inspection


class FindBarrierResult(Result):
    """The result of `browser_find_barrier`."""

    text: str
    """The answer in words, within its budget."""
    captcha: str | None = None
    """An unsolved CAPTCHA: `recaptcha`, `hcaptcha`, `turnstile` or `other`."""
    password: bool
    """A field for a password or a one-time code is shown."""
    login_wall: bool
    """The page offers little but a login form."""


class HandoffResult(Result):
    """The result of `browser_handoff`."""

    text: str
    """The answer in words, within its budget."""
    ended: SkipValidation[HandoffEnd]
    url: str
    duration_ms: int


class SessionNewResult(Result):
    """The result of `browser_session_new`."""

    text: str
    """The answer in words, within its budget."""
    session: str
    isolated: bool
    profile: str | None = None
    tabs: int
    url: str | None = None
    """The URL of its current tab."""
    recording: bool
    handoff: str | None = None
    """What a person is being asked to do, during a hand-off."""


class SessionListResult(Result):
    """The result of `browser_session_list`."""

    text: str
    """The answer in words, within its budget."""
    sessions: list[SessionInfo]


class ConnectResult(Result):
    """The result of `browser_connect`, `browser_reconnect`."""

    text: str
    """The answer in words, within its budget."""
    product: str
    """Such as `Chrome/156.0.8078.73`."""
    pid: int | None = None
    """Absent for a browser that tabd did not launch."""
    headless: bool
    profile: str | None = None
    endpoint: str | None = None


class GetCookiesResult(Result):
    """The result of `browser_get_cookies`."""

    text: str
    """The answer in words, within its budget."""
    cookies: list[Cookie]


class GetStorageResult(Result):
    """The result of `browser_get_storage`."""

    text: str
    """The answer in words, within its budget."""
    origin: str
    items: dict[str, str]


class SaveStateResult(Result):
    """The result of `browser_save_state`, `browser_load_state`."""

    text: str
    """The answer in words, within its budget."""
    path: str
    cookies: int
    origins: list[str]
    """The origins whose local storage it has."""


class StatusResult(Result):
    """The result of `browser_status`."""

    text: str
    """The answer in words, within its budget."""
    pid: int
    version: str
    tasks: int
    """How many async tasks are alive. At rest it does not grow."""
    socket: str
    browser: BrowserInfo | None = None
    """The browser of the caller's session, if it runs."""
    browsers: list[BrowserInfo]
    sessions: list[SessionInfo]
    page: TabInfo | None = None
    """The current tab of the caller's session."""


class StopResult(Result):
    """The result of `browser_stop`."""

    text: str
    """The answer in words, within its budget."""
    sessions: list[SessionInfo]
    """The sessions that lost their tabs or their own cookies and storage."""


class HelloResult(Result):
    """The result of `browser_hello`."""

    text: str
    """The answer in words, within its budget."""
    version: str
    pid: int
    config: str
    """The config file that the daemon reads."""
    default_session: str | None = None
    """With `defaultsFrom`: the session that the CLI uses in that environment."""
