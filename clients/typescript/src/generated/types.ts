// Generated from proto/openrpc.json by `npm run codegen`. Do not edit.

export type ErrorKind =
  | 'invalid_params'
  | 'not_found'
  | 'ambiguous'
  | 'stale'
  | 'covered'
  | 'hidden'
  | 'disabled'
  | 'unstable'
  | 'unsuitable'
  | 'rejected'
  | 'dialog_open'
  | 'network'
  | 'script'
  | 'expectation_failed'
  | 'document_gone'
  | 'tab_gone'
  | 'browser_gone'
  | 'daemon_gone'
  | 'page_unresponsive'
  | 'timeout'
  | 'cancelled'
  | 'denied'
  | 'conflict'
  | 'too_large'
  | 'bad_file'
  | 'model'
  | 'io'
  | 'protocol'
  | 'internal';

/** The params and the result of each method, by its name on the wire. */
export interface Methods {
  browser_navigate: { params: NavigateParams; result: NavigateResult };
  browser_go_back: { params: GoBackParams; result: GoBackResult };
  browser_go_forward: { params: GoForwardParams; result: GoForwardResult };
  browser_reload: { params: ReloadParams; result: ReloadResult };
  browser_wait_for_load: { params: WaitForLoadParams; result: WaitForLoadResult };
  browser_wait: { params: WaitParams; result: WaitResult };
  browser_snapshot: { params: SnapshotParams; result: SnapshotResult };
  browser_query: { params: QueryParams; result: QueryResult };
  browser_find: { params: FindParams; result: FindResult };
  browser_wait_for: { params: WaitForParams; result: WaitForResult };
  browser_expect: { params: ExpectParams; result: ExpectResult };
  browser_holds: { params: HoldsParams; result: HoldsResult };
  browser_read: { params: ReadParams; result: ReadResult };
  browser_screenshot: { params: ScreenshotParams; result: ScreenshotResult };
  browser_click: { params: ClickParams; result: ClickResult };
  browser_fill: { params: FillParams; result: FillResult };
  browser_type: { params: TypeParams; result: TypeResult };
  browser_fill_form: { params: FillFormParams; result: FillFormResult };
  browser_select: { params: SelectParams; result: SelectResult };
  browser_check: { params: CheckParams; result: CheckResult };
  browser_press_key: { params: PressKeyParams; result: PressKeyResult };
  browser_hover: { params: HoverParams; result: HoverResult };
  browser_focus: { params: FocusParams; result: FocusResult };
  browser_drag: { params: DragParams; result: DragResult };
  browser_scroll: { params: ScrollParams; result: ScrollResult };
  browser_upload: { params: UploadParams; result: UploadResult };
  browser_highlight: { params: HighlightParams; result: HighlightResult };
  browser_mouse_move: { params: MouseMoveParams; result: MouseMoveResult };
  browser_mouse_down: { params: MouseDownParams; result: MouseDownResult };
  browser_mouse_up: { params: MouseUpParams; result: MouseUpResult };
  browser_dismiss_overlays: { params: DismissOverlaysParams; result: DismissOverlaysResult };
  browser_batch: { params: BatchParams; result: BatchResult };
  browser_act: { params: ActParams; result: ActResult };
  browser_run_agent: { params: RunAgentParams; result: RunAgentResult };
  browser_new_tab: { params: NewTabParams; result: NewTabResult };
  browser_open_urls: { params: OpenUrlsParams; result: OpenUrlsResult };
  browser_list_tabs: { params: ListTabsParams; result: ListTabsResult };
  browser_current_tab: { params: CurrentTabParams; result: CurrentTabResult };
  browser_switch_tab: { params: SwitchTabParams; result: SwitchTabResult };
  browser_close_tab: { params: CloseTabParams; result: CloseTabResult };
  browser_page_info: { params: PageInfoParams; result: PageInfoResult };
  browser_handle_dialog: { params: HandleDialogParams; result: HandleDialogResult };
  browser_execute_js: { params: ExecuteJsParams; result: ExecuteJsResult };
  browser_http_get: { params: HttpGetParams; result: HttpGetResult };
  browser_cdp: { params: CdpParams; result: CdpResult };
  browser_console: { params: ConsoleParams; result: ConsoleResult };
  browser_network: { params: NetworkParams; result: NetworkResult };
  browser_request: { params: RequestParams; result: RequestResult };
  browser_har: { params: HarParams; result: HarResult };
  browser_inspect: { params: InspectParams; result: InspectResult };
  browser_vitals: { params: VitalsParams; result: VitalsResult };
  browser_compare_screenshot: { params: CompareScreenshotParams; result: CompareScreenshotResult };
  browser_pdf: { params: PdfParams; result: PdfResult };
  browser_route: { params: RouteParams; result: RouteResult };
  browser_list_routes: { params: ListRoutesParams; result: ListRoutesResult };
  browser_unroute: { params: UnrouteParams; result: UnrouteResult };
  browser_authenticate: { params: AuthenticateParams; result: AuthenticateResult };
  browser_emulate: { params: EmulateParams; result: EmulateResult };
  browser_permissions: { params: PermissionsParams; result: PermissionsResult };
  browser_run_script: { params: RunScriptParams; result: RunScriptResult };
  browser_run_task: { params: RunTaskParams; result: RunTaskResult };
  browser_record_start: { params: RecordStartParams; result: RecordStartResult };
  browser_record_stop: { params: RecordStopParams; result: RecordStopResult };
  browser_identify: { params: IdentifyParams; result: IdentifyResult };
  browser_export: { params: ExportParams; result: ExportResult };
  browser_trace_start: { params: TraceStartParams; result: TraceStartResult };
  browser_trace_stop: { params: TraceStopParams; result: TraceStopResult };
  browser_trace_show: { params: TraceShowParams; result: TraceShowResult };
  browser_screencast: { params: ScreencastParams; result: ScreencastResult };
  browser_input: { params: InputParams; result: InputResult };
  browser_pick: { params: PickParams; result: PickResult };
  browser_find_barrier: { params: FindBarrierParams; result: FindBarrierResult };
  browser_handoff: { params: HandoffParams; result: HandoffResult };
  browser_resume: { params: ResumeParams; result: ResumeResult };
  browser_session_new: { params: SessionNewParams; result: SessionNewResult };
  browser_session_list: { params: SessionListParams; result: SessionListResult };
  browser_session_close: { params: SessionCloseParams; result: SessionCloseResult };
  browser_connect: { params: ConnectParams; result: ConnectResult };
  browser_reconnect: { params: ReconnectParams; result: ReconnectResult };
  browser_disconnect: { params: DisconnectParams; result: DisconnectResult };
  browser_subscribe: { params: SubscribeParams; result: SubscribeResult };
  browser_unsubscribe: { params: UnsubscribeParams; result: UnsubscribeResult };
  browser_get_cookies: { params: GetCookiesParams; result: GetCookiesResult };
  browser_set_cookie: { params: SetCookieParams; result: SetCookieResult };
  browser_clear_cookies: { params: ClearCookiesParams; result: ClearCookiesResult };
  browser_get_storage: { params: GetStorageParams; result: GetStorageResult };
  browser_set_storage: { params: SetStorageParams; result: SetStorageResult };
  browser_clear_storage: { params: ClearStorageParams; result: ClearStorageResult };
  browser_save_state: { params: SaveStateParams; result: SaveStateResult };
  browser_load_state: { params: LoadStateParams; result: LoadStateResult };
  browser_status: { params: StatusParams; result: StatusResult };
  browser_stop: { params: StopParams; result: StopResult };
  browser_hello: { params: HelloParams; result: HelloResult };
  browser_cancel: { params: CancelParams; result: CancelResult };
}

export interface Viewport {
  width: number;
  height: number;
}

/** An element's live value and states. Those that do not apply are absent. */
export interface Element {
  /** Stays with the element for the life of its document. */
  id: number;
  role: string;
  /** The accessible name; for what has none, such as a row, the visible text. */
  text: string;
  /** From 0 to 1000. */
  importance: number;
  bbox: Rect;
  visualCues: VisualCues;
  inViewport: boolean;
  isOccluded: boolean;
  zIndex: number;
  /** The text of the row, card or dialog that holds it. */
  context?: string | null;
  /** A field's value; `•••` for a password. */
  value?: string | null;
  checked?: boolean | null;
  /** A checkbox is neither on nor off. */
  mixed?: boolean | null;
  selected?: boolean | null;
  expanded?: boolean | null;
  pressed?: boolean | null;
  /** It marks the current page or step. */
  current?: boolean | null;
  disabled?: boolean | null;
  readonly?: boolean | null;
  required?: boolean | null;
  focused?: boolean | null;
  modal?: boolean | null;
  /** It has more content than it shows, and scrolls. */
  scrollable?: boolean | null;
  /** It was marked as invalid: the message, which may be empty. */
  invalid?: string | null;
  /** A heading's level. */
  level?: number | null;
  /** An input's type, where the role does not tell it. */
  inputType?: string | null;
  placeholder?: string | null;
  href?: string | null;
  testid?: string | null;
  /** What the markup calls an element that has no name: its id, class or image. */
  markup?: string | null;
  /** The first options of a select. */
  options?: string[] | null;
  optionCount?: number | null;
}

/** A box in CSS pixels, from the top left of the viewport. */
export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface VisualCues {
  /** It looks like the main action of its form, dialog or page. */
  isPrimary: boolean;
  isClickable: boolean;
  /** A CSS colour. Absent where it is transparent, and off screen. */
  backgroundColor?: string | null;
}

export interface Image {
  format: ImageFormat;
  width: number;
  height: number;
  /** Image pixels for each CSS pixel: 1 unless it was shrunk. */
  scale: number;
  /** The part of the page that it shows, from the top left of the page. */
  area: Rect;
  /** The height below `area` that was left out, in CSS pixels. */
  cut?: number | null;
  path?: string | null;
  /** Base64, when there is no `path`. */
  data?: string | null;
}

export type ImageFormat = 'png' | 'jpeg';

/** An open alert, confirm, prompt or beforeunload dialog. */
export interface Dialog {
  type: string;
  message: string;
  defaultPrompt?: string | null;
}

export interface Download {
  url: string;
  filename: string;
  state: DownloadState;
  /** Where the file is, once complete. */
  path?: string | null;
  bytes: number;
}

export type DownloadState = 'in_progress' | 'completed' | 'failed';

export type ReadFormat = 'markdown' | 'text' | 'raw';

export type Outcome = 'no_change' | 'dom_updated' | 'navigated' | 'dialog';

/** What an action did to the page, a line each, as in `text` but with no budget. */
export interface Changes {
  added: string[];
  removed: string[];
  changed: string[];
  /** Messages that came and went. */
  transient: string[];
}

export interface PageSnapshot {
  url: string;
  title: string;
  viewport: Viewport;
  /** In document order. */
  elements: Element[];
  /** The text that is styled as an error or a notice. */
  messages: string[];
  /** About how many elements were left out. */
  omitted: number;
  /** The document has not finished loading. */
  loading: boolean;
  screenshot?: Image | null;
}

export interface TabInfo {
  targetId: string;
  url: string;
  title: string;
  /** It is the session's current tab. */
  current: boolean;
  /** The session that owns it. A tab with none is the user's. */
  session?: string | null;
  openerId?: string | null;
}

/** One action that was made. */
export interface AgentStep {
  /** The words that it carries out. */
  intent: string;
  /** Without `browser_`. */
  method: string;
  /** In a run, and with `durable`, a query stands in place of an id. */
  params: {
    [k: string]: unknown;
  };
  /** How its element was chosen. */
  chosenBy?: ChosenBy | null;
  ok: boolean;
  /** A predicate that was false before it came true. */
  verified: boolean;
  /** What happened in the session before it. */
  notices: string[];
  /** The page errors that it caused. */
  errors: string[];
  /** Its answer, or why it failed. */
  text: string;
}

export type ChosenBy = 'query' | 'words' | 'executor' | 'vision';

export interface TokensUsed {
  input: number;
  output: number;
  total: number;
}

export type Ending =
  | 'done'
  | 'criteria_unmet'
  | 'gave_up'
  | 'step_failed'
  | 'unconfirmed'
  | 'loop'
  | 'step_limit'
  | 'time_limit'
  | 'token_limit'
  | 'captcha'
  | 'login'
  | 'model_error';

/** An earlier goal of a conversation, and how it ended. */
export interface Turn {
  goal: string;
  answer: string;
}

export interface OpenedUrl {
  url: string;
  ok: boolean;
  targetId?: string | null;
  title?: string | null;
  status?: number | null;
  error?: string | null;
}

export interface ConsoleMessage {
  level: Level;
  /** It is an uncaught exception or an unhandled rejection. */
  uncaught: boolean;
  text: string;
  /** It came before the page was last loaded. */
  earlierPage: boolean;
  /** How often it came. */
  count: number;
  stack: SourcePlace[];
}

export type Level = 'debug' | 'info' | 'warning' | 'error';

/** A place in a script or a style sheet: in the original file, where there is a source map. */
export interface SourcePlace {
  url: string;
  /** From 1. */
  line: number;
  /** From 1. */
  column: number;
  function?: string | null;
  /** The text of the line, where the source map has it. */
  source?: string | null;
}

export interface RequestSummary {
  /** For `browser_request`. */
  id: number;
  method: string;
  url: string;
  /** Such as `document`, `fetch`, `script` or `websocket`. */
  type: string;
  status?: number | null;
  /** The network error, or why it was blocked. */
  failure?: string | null;
  durationMs?: number | null;
  bytes: number;
  /** A route answered it. */
  mocked: boolean;
}

/** In milliseconds; -1 is a phase that did not happen. */
export interface Timing {
  blocked: number;
  dns: number;
  connect: number;
  ssl: number;
  send: number;
  wait: number;
  receive: number;
}

/** A WebSocket frame or a server-sent event. */
export interface StreamMessage {
  /** The page sent it. */
  sent: boolean;
  data: string;
}

export interface StyleRule {
  /** `style attribute` for the element's own. */
  selector: string;
  /** Absent for the browser's own rules. */
  place?: SourcePlace | null;
  /** The declarations that won. */
  declarations: {
    [k: string]: string;
  };
  /** Those that lost to another rule. */
  overridden: string[];
  inherited: boolean;
}

export interface Listener {
  event: string;
  /** The ancestor that listens, if not the element itself. */
  on?: string | null;
  place?: SourcePlace | null;
}

export interface Vital {
  /** In milliseconds; CLS has no unit. */
  value: number;
  /** `good`, `needs improvement` or `poor`. */
  rating: string;
  /** The element to blame. */
  element?: Element | null;
}

export interface ChangedRegion {
  /** In the picture's pixels. */
  rect: Rect;
  elements: Element[];
}

export interface RouteInfo {
  id: number;
  pattern: string;
  /** What it does, in words. */
  action: string;
  hits: number;
}

export interface TaskResult {
  name: string;
  path: string;
  ok: boolean;
  durationMs: number;
  outputs: {
    [k: string]: unknown;
  };
  repairs: Repair[];
  /** The exceptions and 5xx responses that `expected_errors` lists. */
  pageErrors: StepNotice[];
  /** The optional steps that failed. */
  skipped: StepNotice[];
  /** With `pin`, how many `act` steps were replaced, and how many could not be. */
  pinned?: number | null;
  unpinned?: number | null;
  failure?: TaskFailure | null;
  trace?: string | null;
}

export interface Repair {
  line: number;
  from: string;
  to: string;
}

/** Something that went wrong in a step and did not fail the task. */
export interface StepNotice {
  path: string;
  line: number;
  message: string;
}

export interface TaskFailure {
  /** From 1. */
  step: number;
  /** The file that has the step, which may be an included one. */
  path: string;
  line: number;
  reason: string;
  snapshot?: string | null;
  screenshot?: string | null;
}

/** What is known of an element, by which it can be found again after the page has changed. */
export interface Fingerprint {
  /** Its id in this session. */
  id?: number | null;
  /** A query that finds it and nothing else. */
  query?: string | null;
  /** @default "" */
  role: string;
  /** @default "" */
  name: string;
  /**
   * Its test id, `id`, `name`, address and placeholder, each as `kind=value`.
   *
   * @default []
   */
  marks: string[];
  /** The words that tell its row from the others: as a rule, its first cell. */
  row?: string | null;
  /** The text of its row. */
  context?: string | null;
  heading?: string | null;
  /**
   * The names of other controls that could be taken for it.
   *
   * @default []
   */
  others: string[];
  /** It holds a password. */
  secret?: boolean | null;
  /** It opens or closes a part of the page. */
  expands?: boolean | null;
  /** The form that a click on it, or Enter in it, submits; and by which button. */
  submits?: Submitter | null;
}

export interface Submitter {
  form: string;
  button: string;
  /** The browser would refuse to send it. */
  invalid: boolean;
}

export interface Inspection {
  element: Element;
  /** Its opening tag. */
  html: string;
  /** A query that finds it and nothing else, and that does not depend on ids. */
  query: string;
  styles: {
    [k: string]: string;
  };
  /** The strongest first. */
  rules: StyleRule[];
  listeners: Listener[];
  coveredBy?: Element | null;
  /** Why it cannot be seen. */
  hiddenBecause?: string | null;
}

export type HandoffEnd = 'resumed' | 'cleared';

export interface SessionInfo {
  session: string;
  isolated: boolean;
  profile?: string | null;
  tabs: number;
  /** The URL of its current tab. */
  url?: string | null;
  recording: boolean;
  /** What a person is being asked to do, during a hand-off. */
  handoff?: string | null;
}

/** A cookie, as in Playwright's `storageState`. */
export interface Cookie {
  name: string;
  value: string;
  domain: string;
  path: string;
  /**
   * Seconds since 1970; -1 for a cookie that ends with the browser.
   *
   * @default 0
   */
  expires: number;
  /** @default false */
  httpOnly: boolean;
  /** @default false */
  secure: boolean;
  sameSite: SameSite;
  /** The top-level site of a partitioned cookie. */
  partitionKey?: string | null;
  _crHasCrossSiteAncestor?: boolean | null;
}

export type SameSite = 'Lax' | 'Strict' | 'None';

export interface BrowserInfo {
  /** Such as `Chrome/156.0.8078.73`. */
  product: string;
  /** Absent for a browser that tabd did not launch. */
  pid?: number | null;
  headless: boolean;
  profile?: string | null;
  endpoint?: string | null;
}

export type WaitUntil = 'load' | 'commit' | 'domcontentloaded' | 'networkidle';

export type PredicateName =
  | 'exists'
  | 'not_exists'
  | 'visible'
  | 'has_text'
  | 'has_value'
  | 'count'
  | 'checked'
  | 'url_contains'
  | 'url_matches'
  | 'title_contains'
  | 'network_idle'
  | 'js'
  | 'all_of'
  | 'any_of';

/** A predicate as it is written. */
export interface PredicateSpec {
  predicate: PredicateName;
  /** @default [] */
  args?: unknown[];
}

export type Button = 'left' | 'right' | 'middle';

export interface FormField {
  element: number | string;
  value: FieldValue;
}

/** What to put in a field: text, a number, a checkbox's state or a select's options. */
export type FieldValue = boolean | string | number | string[];

export interface BatchCall {
  /** With or without `browser_`. */
  method: string;
  /** @default {} */
  params?: {
    [k: string]: unknown;
  };
}

export type Category = 'navigation' | 'search' | 'extraction' | 'form' | 'transaction';

export type Planning = 'upfront' | 'stepwise';

export type CaptchaPolicy = 'abort' | 'handoff' | 'command' | 'callback';

export type DialogAction = 'accept' | 'dismiss';

export type Paper = 'letter' | 'legal' | 'a3' | 'a4' | 'a5';

export type Failure = 'failed' | 'aborted' | 'timedout' | 'refused' | 'reset' | 'unresolved' | 'offline';

export interface Size {
  width: number;
  height: number;
}

export type ColorScheme = 'light' | 'dark';

export type NetworkSpeed = 'full' | 'fast-4g' | 'slow-4g' | '3g';

export interface Position {
  latitude: number;
  longitude: number;
}

export type Language = 'typescript' | 'python';

/** One thing that a person did in a live view. */
export interface InputEvent {
  type: InputKind;
  /** For the mouse, in CSS pixels of the viewport. */
  x?: number | null;
  y?: number | null;
  /** The button that went down or up, or that is held during a move. */
  button?: Button | null;
  /** 2 for the second press of a double click. Default: 1. */
  clicks?: number | null;
  deltaX?: number | null;
  deltaY?: number | null;
  /** A key to press and release, as `KeyboardEvent.key` names it. */
  key?: string | null;
  /** Text to insert, as from a paste or an input method. */
  text?: string | null;
  /** The keys that are held, added up: Alt 1, Ctrl 2, Meta 4, Shift 8. */
  modifiers?: number | null;
}

export type InputKind = 'mouse_move' | 'mouse_down' | 'mouse_up' | 'wheel' | 'key' | 'text';

/** Emulate a device, a locale or a network in the session's tabs, later ones too. What is not named stays. */
export interface Emulate {
  /** Such as `iphone-15`, `pixel-8`, `ipad` or `desktop`: its viewport, scale, touch and user agent. */
  device?: string | null;
  /** In CSS pixels. */
  viewport?: Size | null;
  /** Device pixels for each CSS pixel. */
  scale?: number | null;
  /** Have a touch screen, on which clicks are taps. */
  touch?: boolean | null;
  /** The preferred colour scheme. */
  colorScheme?: ColorScheme | null;
  /** Prefer reduced motion. */
  reducedMotion?: boolean | null;
  /** Such as `de-DE`. */
  locale?: string | null;
  /** Such as `Europe/Berlin`. */
  timezone?: string | null;
  /** Cut the network. */
  offline?: boolean | null;
  /** Slow the network. */
  network?: NetworkSpeed | null;
  /** Slow the processor by this factor. */
  cpu?: number | null;
  /** The `User-Agent`. */
  userAgent?: string | null;
  /** The position that pages get. */
  geolocation?: Position | null;
  /** Undo all emulation first. */
  reset?: boolean | null;
}

/** Grant or deny permissions. What is not granted is denied, with no prompt. */
export interface Permissions {
  /** Such as `geolocation`, `notifications`, `clipboard-read`, `clipboard-write`, `camera` or `microphone`. */
  grant?: string[] | null;
  /** The same names. */
  deny?: string[] | null;
  /** Default: every origin in an isolated session, else that of the current page. */
  origin?: string | null;
}

export type EventKind =
  'tab' | 'navigation' | 'dialog' | 'console' | 'download' | 'session' | 'step' | 'handoff' | 'pick';

export type StorageArea = 'local' | 'session';

/** What a client says of itself. */
export interface Caller {
  /** The directory that relative paths start from. */
  cwd?: string | null;
  /**
   * The caller's `TABD_*`, `CI`, display and model variables.
   *
   * @default {}
   */
  env?: {
    [k: string]: string;
  };
  /** Demands a browser without a window (true) or with one (false). */
  headless?: boolean | null;
  policy?: Policy;
  /** Tells a confined caller from others with the same policy; its sessions are its own. */
  identity?: string | null;
  /** One more session that a confined caller may use. */
  joins?: string | null;
  /**
   * The sessions that it creates end with this connection, but for the one that it joins.
   *
   * @default false
   */
  ephemeral?: boolean;
  /**
   * Leaves out every member of a result but `text`.
   *
   * @default false
   */
  textOnly?: boolean;
  /**
   * Watches sessions without changing what their other callers are told. It has ids of its own.
   *
   * @default false
   */
  observer?: boolean;
}

/** What a caller may reach. It passes to all that the caller starts, and only ever tightens. */
export interface Policy {
  /**
   * If not empty, the only sites that may be reached: `host`, `*.host` or `host:port`.
   *
   * @default []
   */
  allow?: string[];
  /**
   * Sites that may not be reached: `host` or `*.host`.
   *
   * @default []
   */
  deny?: string[];
  /** Confines the caller: the only directories that it may read and write. */
  confine?: string[] | null;
}

/** The working directory and environment variables of a client's process. */
export interface ProcessEnvironment {
  /** Selects the git work tree, and is the base of relative paths in `TABD_CONFINE`. */
  cwd?: string | null;
  /**
   * The daemon reads `TABD_SESSION`, `TABD_ALLOW`, `TABD_DENY` and `TABD_CONFINE`.
   *
   * @default {}
   */
  env?: {
    [k: string]: string;
  };
}

export interface NavigateParams {
  /** As in an address bar: `example.com`, `localhost:8000/cart`, `/tmp/page.html`. */
  url: string;
  /** The moment to wait for. */
  waitUntil?: WaitUntil | null;
  /** False answers without the snapshot. */
  snapshot?: boolean | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface NavigateResult {
  /** The answer in words, within its budget. */
  text: string;
  targetId: string;
  /** The HTTP status of the document. */
  status?: number | null;
  url: string;
  title: string;
  viewport: Viewport;
  /** In document order. */
  elements: Element[];
  /** The text that is styled as an error or a notice. */
  messages: string[];
  /** About how many elements were left out. */
  omitted: number;
  /** The document has not finished loading. */
  loading: boolean;
  screenshot?: Image | null;
  dialog?: Dialog | null;
  /** Exceptions, console errors and failed requests while it loaded. */
  errors: string[];
  /** The URL was a download, and the tab stayed where it was. */
  download?: Download | null;
  /** What happened between calls. */
  notices?: string[];
}

export interface GoBackParams {
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface GoBackResult {
  /** The answer in words, within its budget. */
  text: string;
  targetId: string;
  /** The HTTP status of the document. */
  status?: number | null;
  url: string;
  title: string;
  viewport: Viewport;
  /** In document order. */
  elements: Element[];
  /** The text that is styled as an error or a notice. */
  messages: string[];
  /** About how many elements were left out. */
  omitted: number;
  /** The document has not finished loading. */
  loading: boolean;
  screenshot?: Image | null;
  dialog?: Dialog | null;
  /** Exceptions, console errors and failed requests while it loaded. */
  errors: string[];
  /** The URL was a download, and the tab stayed where it was. */
  download?: Download | null;
  /** What happened between calls. */
  notices?: string[];
}

export interface GoForwardParams {
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface GoForwardResult {
  /** The answer in words, within its budget. */
  text: string;
  targetId: string;
  /** The HTTP status of the document. */
  status?: number | null;
  url: string;
  title: string;
  viewport: Viewport;
  /** In document order. */
  elements: Element[];
  /** The text that is styled as an error or a notice. */
  messages: string[];
  /** About how many elements were left out. */
  omitted: number;
  /** The document has not finished loading. */
  loading: boolean;
  screenshot?: Image | null;
  dialog?: Dialog | null;
  /** Exceptions, console errors and failed requests while it loaded. */
  errors: string[];
  /** The URL was a download, and the tab stayed where it was. */
  download?: Download | null;
  /** What happened between calls. */
  notices?: string[];
}

export interface ReloadParams {
  /** Bypass the cache. */
  hard?: boolean | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface ReloadResult {
  /** The answer in words, within its budget. */
  text: string;
  targetId: string;
  /** The HTTP status of the document. */
  status?: number | null;
  url: string;
  title: string;
  viewport: Viewport;
  /** In document order. */
  elements: Element[];
  /** The text that is styled as an error or a notice. */
  messages: string[];
  /** About how many elements were left out. */
  omitted: number;
  /** The document has not finished loading. */
  loading: boolean;
  screenshot?: Image | null;
  dialog?: Dialog | null;
  /** Exceptions, console errors and failed requests while it loaded. */
  errors: string[];
  /** The URL was a download, and the tab stayed where it was. */
  download?: Download | null;
  /** What happened between calls. */
  notices?: string[];
}

export interface WaitForLoadParams {
  /** In seconds. Default: 15. */
  timeout?: number | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface WaitForLoadResult {
  /** The answer in words, within its budget. */
  text: string;
  /** What happened between calls. */
  notices?: string[];
}

export interface WaitParams {
  /** At most 3600. */
  seconds: number;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface WaitResult {
  /** The answer in words, within its budget. */
  text: string;
  /** What happened between calls. */
  notices?: string[];
}

export interface SnapshotParams {
  /** Show only what is inside this element. */
  element?: number | string | null;
  /** The most elements to show. The text's budget grows with it. Default: 60. */
  limit?: number | null;
  /** Show everything, with no budget. */
  all?: boolean | null;
  /** Add a screenshot of the viewport. */
  screenshot?: boolean | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface SnapshotResult {
  /** The answer in words, within its budget. */
  text: string;
  url: string;
  title: string;
  viewport: Viewport;
  /** In document order. */
  elements: Element[];
  /** The text that is styled as an error or a notice. */
  messages: string[];
  /** About how many elements were left out. */
  omitted: number;
  /** The document has not finished loading. */
  loading: boolean;
  screenshot?: Image | null;
  /** What happened between calls. */
  notices?: string[];
}

export interface QueryParams {
  /** Such as `role=link text~'more'`. */
  query: string;
  /** The most elements to give. Default: all; the text has its own budget. */
  limit?: number | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface QueryResult {
  /** The answer in words, within its budget. */
  text: string;
  /** In document order. */
  elements: Element[];
  /** How many match, also past `limit`. */
  count: number;
  /** What happened between calls. */
  notices?: string[];
}

export interface FindParams {
  /** Such as `role=button text='Sign in'`. */
  query: string;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface FindResult {
  /** The answer in words, within its budget. */
  text: string;
  element: Element;
  /** How many match. */
  count: number;
  /** What happened between calls. */
  notices?: string[];
}

export interface WaitForParams {
  /** The element that the predicate is about. Alone, it means `exists`. */
  element?: number | string | null;
  /** The condition. */
  predicate?: PredicateName | null;
  /** Its arguments, such as `["/cart"]` for `url_contains`. */
  args?: unknown[] | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface WaitForResult {
  /** The answer in words, within its budget. */
  text: string;
  durationMs: number;
  /** The element that met the condition. */
  element?: Element | null;
  /** What happened between calls. */
  notices?: string[];
}

export interface ExpectParams {
  /** The element that the predicate is about. Alone, it means `exists`. */
  element?: number | string | null;
  /** The condition. */
  predicate?: PredicateName | null;
  /** Its arguments, such as `["role=link", 10]` for `count`. */
  args?: unknown[] | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface ExpectResult {
  /** The answer in words, within its budget. */
  text: string;
  durationMs: number;
  /** The element that met the condition. */
  element?: Element | null;
  /** What happened between calls. */
  notices?: string[];
}

export interface HoldsParams {
  /** Each with its `predicate` and `args`. */
  predicates: PredicateSpec[];
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface HoldsResult {
  /** The answer in words, within its budget. */
  text: string;
  /** One for each predicate, in their order. */
  holds: boolean[];
  /** What happened between calls. */
  notices?: string[];
}

export interface ReadParams {
  /** Read only this element. */
  element?: number | string | null;
  /** `raw` is cleaned HTML. Default: markdown. */
  format?: ReadFormat | null;
  /** Keep only the main article. */
  main?: boolean | null;
  /** Where to start, from an earlier answer's `nextOffset`. */
  offset?: number | null;
  /** The most bytes to give; 0 for all. Default: 16000. */
  limit?: number | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface ReadResult {
  /** The answer in words, within its budget. */
  text: string;
  url: string;
  title: string;
  format: ReadFormat;
  content: string;
  /** The length of the whole, in bytes. Absent where the page was read only as far as this part. */
  length?: number | null;
  /** The `offset` that continues; absent at the end. */
  nextOffset?: number | null;
  /** What happened between calls. */
  notices?: string[];
}

export interface ScreenshotParams {
  /** The file to write. Without it the result has `data`. */
  path?: string | null;
  /** Default: by the path's extension, else png. */
  format?: ImageFormat | null;
  /** For JPEG, from 0 to 100. Default: 80. */
  quality?: number | null;
  /** The whole page, in tiles of `maxSide`. */
  fullPage?: boolean | null;
  /** Only this element. */
  element?: number | string | null;
  /** Only this part of the viewport. */
  region?: Rect | null;
  /** Draw the elements' ids on the image. */
  annotate?: boolean | null;
  /** Which tile of a tall picture to take, from 1. */
  tile?: number | null;
  /** The longest side of the image, up to 16000. Default: 2000. */
  maxSide?: number | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface ScreenshotResult {
  /** The answer in words, within its budget. */
  text: string;
  format: ImageFormat;
  width: number;
  height: number;
  /** Image pixels for each CSS pixel: 1 unless it was shrunk. */
  scale: number;
  /** The part of the page that it shows, from the top left of the page. */
  area: Rect;
  /** The height below `area` that was left out, in CSS pixels. */
  cut?: number | null;
  path?: string | null;
  /** Base64, when there is no `path`. */
  data?: string | null;
  /** What happened between calls. */
  notices?: string[];
}

export interface ClickParams {
  /** An id or a query. */
  element?: number | string | null;
  /** With `y`, a point of the viewport. */
  x?: number | null;
  /** With `x`, a point of the viewport. */
  y?: number | null;
  /** A rectangle of the viewport; `w` and `h` may stand for `width` and `height`. */
  rect?: Rect | null;
  /** Default: left. */
  button?: Button | null;
  /** 2 is a double click. Default: 1. */
  clicks?: number | null;
  /** Keys to hold, added up: Alt 1, Ctrl 2, Meta 4, Shift 8. */
  modifiers?: number | null;
  /** Outline the place that was clicked. */
  highlight?: boolean | null;
  /** A CSS colour. Default: red. */
  highlightColor?: string | null;
  /** Default: 2000. */
  highlightMs?: number | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface ClickResult {
  /** The answer in words, within its budget. */
  text: string;
  outcome: Outcome;
  url: string;
  urlChanged: boolean;
  durationMs: number;
  /** False if it stopped waiting; `pending` says for what. */
  settled: boolean;
  pending: string[];
  /** The element that was acted on, as it is now. */
  element?: Element | null;
  changes: Changes;
  /** The elements that `text` shows as new or changed. */
  elements: Element[];
  /** Exceptions, console errors and failed requests that it caused. */
  errors: string[];
  /** The new page, after a navigation. */
  snapshot?: PageSnapshot | null;
  dialog?: Dialog | null;
  newTabs: TabInfo[];
  downloads: Download[];
  /** A file chooser opened; `browser_upload` with no element answers it. */
  fileChooser: boolean;
  /** What happened between calls. */
  notices?: string[];
}

export interface FillParams {
  /** An id or a query. */
  element: number | string;
  /** May name secrets, as `${secret.NAME}`. */
  text: string;
  /** Press Enter afterwards. */
  submit?: boolean | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface FillResult {
  /** The answer in words, within its budget. */
  text: string;
  outcome: Outcome;
  url: string;
  urlChanged: boolean;
  durationMs: number;
  /** False if it stopped waiting; `pending` says for what. */
  settled: boolean;
  pending: string[];
  /** The element that was acted on, as it is now. */
  element?: Element | null;
  changes: Changes;
  /** The elements that `text` shows as new or changed. */
  elements: Element[];
  /** Exceptions, console errors and failed requests that it caused. */
  errors: string[];
  /** The new page, after a navigation. */
  snapshot?: PageSnapshot | null;
  dialog?: Dialog | null;
  newTabs: TabInfo[];
  downloads: Download[];
  /** A file chooser opened; `browser_upload` with no element answers it. */
  fileChooser: boolean;
  /** What happened between calls. */
  notices?: string[];
}

export interface TypeParams {
  /** May name secrets, as `${secret.NAME}`. */
  text: string;
  /** An id or a query. Default: the focused element. */
  element?: number | string | null;
  /** Press Enter afterwards. */
  submit?: boolean | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface TypeResult {
  /** The answer in words, within its budget. */
  text: string;
  outcome: Outcome;
  url: string;
  urlChanged: boolean;
  durationMs: number;
  /** False if it stopped waiting; `pending` says for what. */
  settled: boolean;
  pending: string[];
  /** The element that was acted on, as it is now. */
  element?: Element | null;
  changes: Changes;
  /** The elements that `text` shows as new or changed. */
  elements: Element[];
  /** Exceptions, console errors and failed requests that it caused. */
  errors: string[];
  /** The new page, after a navigation. */
  snapshot?: PageSnapshot | null;
  dialog?: Dialog | null;
  newTabs: TabInfo[];
  downloads: Download[];
  /** A file chooser opened; `browser_upload` with no element answers it. */
  fileChooser: boolean;
  /** What happened between calls. */
  notices?: string[];
}

export interface FillFormParams {
  /** A value is text, true or false for a checkbox or radio button, or the options of a select. */
  fields: FormField[];
  /** An element to click afterwards. */
  submit?: number | string | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface FillFormResult {
  /** The answer in words, within its budget. */
  text: string;
  outcome: Outcome;
  url: string;
  urlChanged: boolean;
  durationMs: number;
  /** False if it stopped waiting; `pending` says for what. */
  settled: boolean;
  pending: string[];
  /** The element that was acted on, as it is now. */
  element?: Element | null;
  changes: Changes;
  /** The elements that `text` shows as new or changed. */
  elements: Element[];
  /** Exceptions, console errors and failed requests that it caused. */
  errors: string[];
  /** The new page, after a navigation. */
  snapshot?: PageSnapshot | null;
  dialog?: Dialog | null;
  newTabs: TabInfo[];
  downloads: Download[];
  /** A file chooser opened; `browser_upload` with no element answers it. */
  fileChooser: boolean;
  /** What happened between calls. */
  notices?: string[];
}

export interface SelectParams {
  /** An id or a query. */
  element: number | string;
  /** These end up selected, and no others. */
  options: string[];
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface SelectResult {
  /** The answer in words, within its budget. */
  text: string;
  outcome: Outcome;
  url: string;
  urlChanged: boolean;
  durationMs: number;
  /** False if it stopped waiting; `pending` says for what. */
  settled: boolean;
  pending: string[];
  /** The element that was acted on, as it is now. */
  element?: Element | null;
  changes: Changes;
  /** The elements that `text` shows as new or changed. */
  elements: Element[];
  /** Exceptions, console errors and failed requests that it caused. */
  errors: string[];
  /** The new page, after a navigation. */
  snapshot?: PageSnapshot | null;
  dialog?: Dialog | null;
  newTabs: TabInfo[];
  downloads: Download[];
  /** A file chooser opened; `browser_upload` with no element answers it. */
  fileChooser: boolean;
  /** What happened between calls. */
  notices?: string[];
}

export interface CheckParams {
  /** An id or a query. */
  element: number | string;
  /** Default: true. */
  checked?: boolean | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface CheckResult {
  /** The answer in words, within its budget. */
  text: string;
  outcome: Outcome;
  url: string;
  urlChanged: boolean;
  durationMs: number;
  /** False if it stopped waiting; `pending` says for what. */
  settled: boolean;
  pending: string[];
  /** The element that was acted on, as it is now. */
  element?: Element | null;
  changes: Changes;
  /** The elements that `text` shows as new or changed. */
  elements: Element[];
  /** Exceptions, console errors and failed requests that it caused. */
  errors: string[];
  /** The new page, after a navigation. */
  snapshot?: PageSnapshot | null;
  dialog?: Dialog | null;
  newTabs: TabInfo[];
  downloads: Download[];
  /** A file chooser opened; `browser_upload` with no element answers it. */
  fileChooser: boolean;
  /** What happened between calls. */
  notices?: string[];
}

export interface PressKeyParams {
  /** Such as `Enter`, `ArrowDown`, `a` or `Control+a`. */
  key: string;
  /** Keys to hold, added up: Alt 1, Ctrl 2, Meta 4, Shift 8. */
  modifiers?: number | null;
  /** Focus this element first. */
  element?: number | string | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface PressKeyResult {
  /** The answer in words, within its budget. */
  text: string;
  outcome: Outcome;
  url: string;
  urlChanged: boolean;
  durationMs: number;
  /** False if it stopped waiting; `pending` says for what. */
  settled: boolean;
  pending: string[];
  /** The element that was acted on, as it is now. */
  element?: Element | null;
  changes: Changes;
  /** The elements that `text` shows as new or changed. */
  elements: Element[];
  /** Exceptions, console errors and failed requests that it caused. */
  errors: string[];
  /** The new page, after a navigation. */
  snapshot?: PageSnapshot | null;
  dialog?: Dialog | null;
  newTabs: TabInfo[];
  downloads: Download[];
  /** A file chooser opened; `browser_upload` with no element answers it. */
  fileChooser: boolean;
  /** What happened between calls. */
  notices?: string[];
}

export interface HoverParams {
  /** An id or a query. */
  element: number | string;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface HoverResult {
  /** The answer in words, within its budget. */
  text: string;
  outcome: Outcome;
  url: string;
  urlChanged: boolean;
  durationMs: number;
  /** False if it stopped waiting; `pending` says for what. */
  settled: boolean;
  pending: string[];
  /** The element that was acted on, as it is now. */
  element?: Element | null;
  changes: Changes;
  /** The elements that `text` shows as new or changed. */
  elements: Element[];
  /** Exceptions, console errors and failed requests that it caused. */
  errors: string[];
  /** The new page, after a navigation. */
  snapshot?: PageSnapshot | null;
  dialog?: Dialog | null;
  newTabs: TabInfo[];
  downloads: Download[];
  /** A file chooser opened; `browser_upload` with no element answers it. */
  fileChooser: boolean;
  /** What happened between calls. */
  notices?: string[];
}

export interface FocusParams {
  /** An id or a query. */
  element: number | string;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface FocusResult {
  /** The answer in words, within its budget. */
  text: string;
  outcome: Outcome;
  url: string;
  urlChanged: boolean;
  durationMs: number;
  /** False if it stopped waiting; `pending` says for what. */
  settled: boolean;
  pending: string[];
  /** The element that was acted on, as it is now. */
  element?: Element | null;
  changes: Changes;
  /** The elements that `text` shows as new or changed. */
  elements: Element[];
  /** Exceptions, console errors and failed requests that it caused. */
  errors: string[];
  /** The new page, after a navigation. */
  snapshot?: PageSnapshot | null;
  dialog?: Dialog | null;
  newTabs: TabInfo[];
  downloads: Download[];
  /** A file chooser opened; `browser_upload` with no element answers it. */
  fileChooser: boolean;
  /** What happened between calls. */
  notices?: string[];
}

export interface DragParams {
  /** What to drag. */
  element: number | string;
  /** Where to drop it. */
  to?: number | string | null;
  /** Pixels to the right, from `to` or else from the start. */
  deltaX?: number | null;
  /** Pixels down, from `to` or else from the start. */
  deltaY?: number | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface DragResult {
  /** The answer in words, within its budget. */
  text: string;
  outcome: Outcome;
  url: string;
  urlChanged: boolean;
  durationMs: number;
  /** False if it stopped waiting; `pending` says for what. */
  settled: boolean;
  pending: string[];
  /** The element that was acted on, as it is now. */
  element?: Element | null;
  changes: Changes;
  /** The elements that `text` shows as new or changed. */
  elements: Element[];
  /** Exceptions, console errors and failed requests that it caused. */
  errors: string[];
  /** The new page, after a navigation. */
  snapshot?: PageSnapshot | null;
  dialog?: Dialog | null;
  newTabs: TabInfo[];
  downloads: Download[];
  /** A file chooser opened; `browser_upload` with no element answers it. */
  fileChooser: boolean;
  /** What happened between calls. */
  notices?: string[];
}

export interface ScrollParams {
  /** Alone, it is brought into view; with a delta, its content is scrolled. */
  element?: number | string | null;
  /** Positive is down. Default: 300. */
  deltaY?: number | null;
  /** Positive is right. */
  deltaX?: number | null;
  /** With `y`, the point to turn the wheel over. */
  x?: number | null;
  /** With `x`, the point to turn the wheel over. */
  y?: number | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface ScrollResult {
  /** The answer in words, within its budget. */
  text: string;
  outcome: Outcome;
  url: string;
  urlChanged: boolean;
  durationMs: number;
  /** False if it stopped waiting; `pending` says for what. */
  settled: boolean;
  pending: string[];
  /** The element that was acted on, as it is now. */
  element?: Element | null;
  changes: Changes;
  /** The elements that `text` shows as new or changed. */
  elements: Element[];
  /** Exceptions, console errors and failed requests that it caused. */
  errors: string[];
  /** The new page, after a navigation. */
  snapshot?: PageSnapshot | null;
  dialog?: Dialog | null;
  newTabs: TabInfo[];
  downloads: Download[];
  /** A file chooser opened; `browser_upload` with no element answers it. */
  fileChooser: boolean;
  /** What happened between calls. */
  notices?: string[];
}

export interface UploadParams {
  /** The files. */
  paths: string[];
  /** An id or a query. Default: the file chooser that is open. */
  element?: number | string | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface UploadResult {
  /** The answer in words, within its budget. */
  text: string;
  outcome: Outcome;
  url: string;
  urlChanged: boolean;
  durationMs: number;
  /** False if it stopped waiting; `pending` says for what. */
  settled: boolean;
  pending: string[];
  /** The element that was acted on, as it is now. */
  element?: Element | null;
  changes: Changes;
  /** The elements that `text` shows as new or changed. */
  elements: Element[];
  /** Exceptions, console errors and failed requests that it caused. */
  errors: string[];
  /** The new page, after a navigation. */
  snapshot?: PageSnapshot | null;
  dialog?: Dialog | null;
  newTabs: TabInfo[];
  downloads: Download[];
  /** A file chooser opened; `browser_upload` with no element answers it. */
  fileChooser: boolean;
  /** What happened between calls. */
  notices?: string[];
}

export interface HighlightParams {
  /** An id or a query. */
  element?: number | string | null;
  /** A rectangle of the viewport. */
  rect?: Rect | null;
  /** A CSS colour. Default: red. */
  color?: string | null;
  /** Default: 2000. */
  durationMs?: number | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface HighlightResult {
  /** The answer in words, within its budget. */
  text: string;
  /** What happened between calls. */
  notices?: string[];
}

export interface MouseMoveParams {
  /** From the left. */
  x: number;
  /** From the top. */
  y: number;
  /** The number of moves on the way, up to 100. Default: 1. */
  steps?: number | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface MouseMoveResult {
  /** The answer in words, within its budget. */
  text: string;
  outcome: Outcome;
  url: string;
  urlChanged: boolean;
  durationMs: number;
  /** False if it stopped waiting; `pending` says for what. */
  settled: boolean;
  pending: string[];
  /** The element that was acted on, as it is now. */
  element?: Element | null;
  changes: Changes;
  /** The elements that `text` shows as new or changed. */
  elements: Element[];
  /** Exceptions, console errors and failed requests that it caused. */
  errors: string[];
  /** The new page, after a navigation. */
  snapshot?: PageSnapshot | null;
  dialog?: Dialog | null;
  newTabs: TabInfo[];
  downloads: Download[];
  /** A file chooser opened; `browser_upload` with no element answers it. */
  fileChooser: boolean;
  /** What happened between calls. */
  notices?: string[];
}

export interface MouseDownParams {
  /** Default: where the mouse is. */
  x?: number | null;
  /** Default: where the mouse is. */
  y?: number | null;
  /** Default: left. */
  button?: Button | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface MouseDownResult {
  /** The answer in words, within its budget. */
  text: string;
  outcome: Outcome;
  url: string;
  urlChanged: boolean;
  durationMs: number;
  /** False if it stopped waiting; `pending` says for what. */
  settled: boolean;
  pending: string[];
  /** The element that was acted on, as it is now. */
  element?: Element | null;
  changes: Changes;
  /** The elements that `text` shows as new or changed. */
  elements: Element[];
  /** Exceptions, console errors and failed requests that it caused. */
  errors: string[];
  /** The new page, after a navigation. */
  snapshot?: PageSnapshot | null;
  dialog?: Dialog | null;
  newTabs: TabInfo[];
  downloads: Download[];
  /** A file chooser opened; `browser_upload` with no element answers it. */
  fileChooser: boolean;
  /** What happened between calls. */
  notices?: string[];
}

export interface MouseUpParams {
  /** Default: where the mouse is. */
  x?: number | null;
  /** Default: where the mouse is. */
  y?: number | null;
  /** Default: left. */
  button?: Button | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface MouseUpResult {
  /** The answer in words, within its budget. */
  text: string;
  outcome: Outcome;
  url: string;
  urlChanged: boolean;
  durationMs: number;
  /** False if it stopped waiting; `pending` says for what. */
  settled: boolean;
  pending: string[];
  /** The element that was acted on, as it is now. */
  element?: Element | null;
  changes: Changes;
  /** The elements that `text` shows as new or changed. */
  elements: Element[];
  /** Exceptions, console errors and failed requests that it caused. */
  errors: string[];
  /** The new page, after a navigation. */
  snapshot?: PageSnapshot | null;
  dialog?: Dialog | null;
  newTabs: TabInfo[];
  downloads: Download[];
  /** A file chooser opened; `browser_upload` with no element answers it. */
  fileChooser: boolean;
  /** What happened between calls. */
  notices?: string[];
}

export interface DismissOverlaysParams {
  /** More names of controls that refuse or close, beside the built-in and configured ones. */
  phrases?: string[] | null;
  /** Queries. An overlay that holds a match of one stays. */
  keep?: string[] | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface DismissOverlaysResult {
  /** The answer in words, within its budget. */
  text: string;
  /** The overlays that were closed, and by which control. */
  closed: string[];
  /** Overlays that have no refusing or closing control. */
  remaining: string[];
  /** What happened between calls. */
  notices?: string[];
}

export interface BatchParams {
  /** At most 200. */
  calls: BatchCall[];
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface BatchResult {
  /** The answer in words, within its budget. */
  text: string;
  results: unknown[];
  /** What happened between calls. */
  notices?: string[];
}

export interface ActParams {
  /** One command, or several joined by "and" or "then". Quote the text to type. */
  instruction: string;
  /** The executor model, or `none`. Default: `TABD_EXECUTOR`, `TABD_MODEL` or the config's. */
  executor?: string | null;
  /** Give each step's element as a durable query. */
  durable?: boolean | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface ActResult {
  /** The answer in words, within its budget. */
  text: string;
  steps: AgentStep[];
  /** The result of the last step, if that was an action. */
  action?: unknown;
  modelCalls: number;
  tokensUsed: TokensUsed;
  /** What happened between calls. */
  notices?: string[];
}

export interface RunAgentParams {
  /** What to do, in words. It may name secrets, as `${secret.NAME}`. */
  goal: string;
  /** A name for the run and its saved task. */
  id?: string | null;
  /** Where to start. Default: the current page. */
  url?: string | null;
  /** Steers the planner. */
  category?: Category | null;
  /** Predicates that must all hold at the end. */
  success?: PredicateSpec[] | null;
  /** A JSON Schema for the data to extract. */
  schema?: {
    [k: string]: unknown;
  } | null;
  /** Default: upfront. */
  planning?: Planning | null;
  /** Go on stepwise when upfront planning fails. Default: true. */
  fallback?: boolean | null;
  /** After a failed step, return to the last verified page. Default: true. */
  recovery?: boolean | null;
  /** The model for every role, such as `openai:NAME`, `anthropic:NAME` or `NAME@http://localhost:8080/v1`. */
  model?: string | null;
  /** The model that plans. */
  planner?: string | null;
  /** The model that picks elements. */
  executor?: string | null;
  /** The model that reads screenshots, or `none`. */
  vision?: string | null;
  /** Default: 30. */
  maxSteps?: number | null;
  /** Default: 2. */
  maxReplans?: number | null;
  /** Default: 5. */
  maxVisionCalls?: number | null;
  /** For all model calls together. Default: 200000. */
  maxTokens?: number | null;
  /** By how many elements a snapshot widens, from 60, when one is missing. Default: 30. */
  snapshotStep?: number | null;
  /** The widest snapshot. Default: 200. */
  snapshotMax?: number | null;
  /** How long one attempt to prove a step waits. Default: 2000. */
  verifyTimeoutMs?: number | null;
  /** Default: 2. */
  verifyAttempts?: number | null;
  /** Close overlays that block the page after a click. Default: true. */
  dismissOverlays?: boolean | null;
  /** More names of controls that close an overlay. */
  dismissPhrases?: string[] | null;
  /** What to do at a CAPTCHA. `callback` sends the client a `browser_captcha` request. Default: abort. */
  captcha?: CaptchaPolicy | null;
  /** The shell command of the `command` policy. Not for a caller under a policy. */
  captchaCommand?: string | null;
  /** How long a person or a handler has for a CAPTCHA. Default: 120000. */
  handoffMs?: number | null;
  /** The `context` of an earlier result. */
  context?: Turn[] | null;
  /** Save a run that succeeds as this task file. */
  save?: string | null;
  /** Send no progress. */
  quiet?: boolean | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface RunAgentResult {
  /** The answer in words, within its budget. */
  text: string;
  id: string;
  /** The caller's criteria hold on the page; with none, the run ended with its own checks holding. */
  success: boolean;
  /** The caller gave criteria, and they hold. */
  verified: boolean;
  /** Why the run ended. */
  ending: Ending;
  answer: string;
  /** What was extracted. It fits `schema`. */
  data?: unknown;
  url: string;
  steps: AgentStep[];
  /** Upfront planning failed, and stepwise planning took over. */
  fallbackUsed: boolean;
  replans: number;
  modelCalls: number;
  tokensUsed: TokensUsed;
  durationMs: number;
  trace?: string | null;
  /** The task file that was written. */
  saved?: string | null;
  /** The conversation so far. Give it to the next run to keep it. */
  context: Turn[];
  /** What happened between calls. */
  notices?: string[];
}

export interface NewTabParams {
  /** Default: a blank page. */
  url?: string | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface NewTabResult {
  /** The answer in words, within its budget. */
  text: string;
  targetId: string;
  /** The HTTP status of the document. */
  status?: number | null;
  url: string;
  title: string;
  viewport: Viewport;
  /** In document order. */
  elements: Element[];
  /** The text that is styled as an error or a notice. */
  messages: string[];
  /** About how many elements were left out. */
  omitted: number;
  /** The document has not finished loading. */
  loading: boolean;
  screenshot?: Image | null;
  dialog?: Dialog | null;
  /** Exceptions, console errors and failed requests while it loaded. */
  errors: string[];
  /** The URL was a download, and the tab stayed where it was. */
  download?: Download | null;
  /** What happened between calls. */
  notices?: string[];
}

export interface OpenUrlsParams {
  /** At most 100. */
  urls: string[];
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface OpenUrlsResult {
  /** The answer in words, within its budget. */
  text: string;
  /** One for each URL, in their order. */
  results: OpenedUrl[];
  /** What happened between calls. */
  notices?: string[];
}

export interface ListTabsParams {
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface ListTabsResult {
  /** The answer in words, within its budget. */
  text: string;
  tabs: TabInfo[];
  /** What happened between calls. */
  notices?: string[];
}

export interface CurrentTabParams {
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface CurrentTabResult {
  /** The answer in words, within its budget. */
  text: string;
  targetId: string;
  url: string;
  title: string;
  /** It is the session's current tab. */
  current: boolean;
  /** The session that owns it. A tab with none is the user's. */
  session?: string | null;
  openerId?: string | null;
  /** What happened between calls. */
  notices?: string[];
}

export interface SwitchTabParams {
  /** The tab's id, or a unique prefix of it. */
  targetId: string;
  /** Also raise the tab in its window. */
  raise?: boolean | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface SwitchTabResult {
  /** The answer in words, within its budget. */
  text: string;
  targetId: string;
  url: string;
  title: string;
  /** It is the session's current tab. */
  current: boolean;
  /** The session that owns it. A tab with none is the user's. */
  session?: string | null;
  openerId?: string | null;
  /** What happened between calls. */
  notices?: string[];
}

export interface CloseTabParams {
  /** The tab's id, or a unique prefix of it. Default: the current tab. */
  targetId?: string | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface CloseTabResult {
  /** The answer in words, within its budget. */
  text: string;
  /** What happened between calls. */
  notices?: string[];
}

export interface PageInfoParams {
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface PageInfoResult {
  /** The answer in words, within its budget. */
  text: string;
  url: string;
  title: string;
  width?: number;
  height?: number;
  scrollX?: number;
  scrollY?: number;
  pageWidth?: number;
  pageHeight?: number;
  /** Present in place of the sizes while a dialog blocks the page. */
  dialog?: Dialog | null;
  /** What happened between calls. */
  notices?: string[];
}

export interface HandleDialogParams {
  /** `accept` is OK; `dismiss` is Cancel. */
  action: DialogAction;
  /** The answer to a prompt. Default: what the prompt suggests. */
  promptText?: string | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface HandleDialogResult {
  /** The answer in words, within its budget. */
  text: string;
  outcome: Outcome;
  url: string;
  urlChanged: boolean;
  durationMs: number;
  /** False if it stopped waiting; `pending` says for what. */
  settled: boolean;
  pending: string[];
  /** The element that was acted on, as it is now. */
  element?: Element | null;
  changes: Changes;
  /** The elements that `text` shows as new or changed. */
  elements: Element[];
  /** Exceptions, console errors and failed requests that it caused. */
  errors: string[];
  /** The new page, after a navigation. */
  snapshot?: PageSnapshot | null;
  dialog?: Dialog | null;
  newTabs: TabInfo[];
  downloads: Download[];
  /** A file chooser opened; `browser_upload` with no element answers it. */
  fileChooser: boolean;
  /** What happened between calls. */
  notices?: string[];
}

export interface ExecuteJsParams {
  /** An expression, or statements. */
  expression: string;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface ExecuteJsResult {
  /** The answer in words, within its budget. */
  text: string;
  /** The result as JSON; `undefined` is null. */
  value: unknown;
  /** What happened between calls. */
  notices?: string[];
}

export interface HttpGetParams {
  /** An http or https URL. */
  url: string;
  /** Request headers. Values may name secrets. */
  headers?: {
    [k: string]: string;
  } | null;
  /** In seconds. Default: 20. */
  timeout?: number | null;
  /** The most of the body to keep. Default: 1 MB; at most 32 MB. */
  maxBytes?: number | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface HttpGetResult {
  /** The answer in words, within its budget. */
  text: string;
  /** The URL after redirects. */
  url: string;
  status: number;
  headers: {
    [k: string]: string;
  };
  body: string;
  /** The body was longer than `maxBytes`. */
  truncated: boolean;
  /** What happened between calls. */
  notices?: string[];
}

export interface CdpParams {
  /** Such as `Page.getFrameTree`. */
  method: string;
  /** The command's params. */
  params?: {
    [k: string]: unknown;
  } | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface CdpResult {
  /** The answer in words, within its budget. */
  text: string;
  result: unknown;
  /** What happened between calls. */
  notices?: string[];
}

export interface ConsoleParams {
  /** This level and those above it. Default: all. */
  level?: Level | null;
  /** Only messages that contain this, in any case. */
  text?: string | null;
  /** Also those that were shown before. */
  all?: boolean | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface ConsoleResult {
  /** The answer in words, within its budget. */
  text: string;
  /** Oldest first. */
  messages: ConsoleMessage[];
  /** How many were dropped because the buffer was full. */
  dropped: number;
  /** What happened between calls. */
  notices?: string[];
}

export interface NetworkParams {
  /** Only URLs that contain this, or that fit it if it has a `*`. */
  url?: string | null;
  /** Such as `POST`. */
  method?: string | null;
  /** Such as `404`, `5xx`, `failed` or `pending`. */
  status?: unknown;
  /** Such as `fetch`, which includes XHR, `document`, `script`, `image` or `websocket`. */
  type?: string | null;
  /** Also those of earlier pages, and static files one by one. */
  all?: boolean | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface NetworkResult {
  /** The answer in words, within its budget. */
  text: string;
  /** Oldest first. */
  requests: RequestSummary[];
  /** How many were dropped because the buffer was full. */
  dropped: number;
  /** What happened between calls. */
  notices?: string[];
}

export interface RequestParams {
  /** As `browser_network` or an action's answer gave it. */
  id: number;
  /** Write the whole response body to this file. */
  path?: string | null;
  /** The most of each body to give. Default: 100000; the text shows less. */
  maxBytes?: number | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface RequestResult {
  /** The answer in words, within its budget. */
  text: string;
  /** For `browser_request`. */
  id: number;
  method: string;
  url: string;
  /** Such as `document`, `fetch`, `script` or `websocket`. */
  type: string;
  status?: number | null;
  /** The network error, or why it was blocked. */
  failure?: string | null;
  durationMs?: number | null;
  bytes: number;
  /** A route answered it. */
  mocked: boolean;
  requestHeaders: {
    [k: string]: string;
  };
  responseHeaders: {
    [k: string]: string;
  };
  timing: Timing;
  /** Where in a script it was made. */
  initiator?: SourcePlace | null;
  requestBody?: string | null;
  /** Absent if it is binary, or the browser no longer has it. */
  responseBody?: string | null;
  /** A body was longer than `maxBytes`. */
  truncated: boolean;
  messages: StreamMessage[];
  path?: string | null;
  /** What happened between calls. */
  notices?: string[];
}

export interface HarParams {
  /** The file to write. */
  path: string;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface HarResult {
  /** The answer in words, within its budget. */
  text: string;
  path: string;
  bytes: number;
  /** What happened between calls. */
  notices?: string[];
}

export interface InspectParams {
  /** An id or a query. It may be hidden. */
  element: number | string;
  /** The CSS properties to explain. Default: those that rules set, and the main ones. */
  properties?: string[] | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface InspectResult {
  /** The answer in words, within its budget. */
  text: string;
  element: Element;
  /** Its opening tag. */
  html: string;
  /** A query that finds it and nothing else, and that does not depend on ids. */
  query: string;
  styles: {
    [k: string]: string;
  };
  /** The strongest first. */
  rules: StyleRule[];
  listeners: Listener[];
  coveredBy?: Element | null;
  /** Why it cannot be seen. */
  hiddenBecause?: string | null;
  /** What happened between calls. */
  notices?: string[];
}

export interface VitalsParams {
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface VitalsResult {
  /** The answer in words, within its budget. */
  text: string;
  lcp?: Vital | null;
  cls?: Vital | null;
  inp?: Vital | null;
  ttfb?: Vital | null;
  /** What happened between calls. */
  notices?: string[];
}

export interface CompareScreenshotParams {
  /** A PNG or JPEG file. */
  baseline: string;
  /** Where to write the difference image. Default: beside the baseline, as `.diff.png`. */
  diffPath?: string | null;
  /** The whole page, up to 16000 px. */
  fullPage?: boolean | null;
  /** Only this element. */
  element?: number | string | null;
  /** By how much a colour channel may differ, from 0 to 255. Default: 8. */
  tolerance?: number | null;
  /** The share of pixels that may differ, from 0 to 1. Default: 0. */
  threshold?: number | null;
  /** Replace the baseline. */
  update?: boolean | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface CompareScreenshotResult {
  /** The answer in words, within its budget. */
  text: string;
  /** The share of pixels that differ, from 0 to 1. */
  changed: number;
  changedPixels: number;
  /** The largest first; at most 20. */
  regions: ChangedRegion[];
  /** The difference image, if anything differs. */
  diffPath?: string | null;
  /** The baseline was written, and nothing was compared. */
  savedBaseline: boolean;
  /** What happened between calls. */
  notices?: string[];
}

export interface PdfParams {
  /** The file to write. */
  path: string;
  /** Default: the page's own `@page` size, else letter. */
  paper?: Paper | null;
  /** Turn the paper. */
  landscape?: boolean | null;
  /** Print background colours and images. Default: true. */
  background?: boolean | null;
  /** Such as `1-3, 5`. */
  pages?: string | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface PdfResult {
  /** The answer in words, within its budget. */
  text: string;
  path: string;
  bytes: number;
  /** What happened between calls. */
  notices?: string[];
}

export interface RouteParams {
  /** A part of the URL; or with `*`, the whole URL, or its path if it starts with `/`. */
  pattern: string;
  /** Only requests of this method. */
  method?: string | null;
  /** Answer with this status. Default: 200, if there is a body. */
  status?: number | null;
  /** Answer with this text, or with any other value as JSON. */
  body?: unknown;
  /** Answer with this file. */
  path?: string | null;
  /** Default: by the body or the file's name. */
  contentType?: string | null;
  /** Headers of the mocked response. */
  responseHeaders?: {
    [k: string]: string;
  } | null;
  /** Headers to add to the request. Values may name secrets. */
  headers?: {
    [k: string]: string;
  } | null;
  /** Hold the request back for this long. */
  delayMs?: number | null;
  /** Fail the request in this way. */
  fail?: Failure | null;
  /** Remove the route after this many requests. */
  times?: number | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface RouteResult {
  /** The answer in words, within its budget. */
  text: string;
  id: number;
  pattern: string;
  /** What it does, in words. */
  action: string;
  hits: number;
  /** What happened between calls. */
  notices?: string[];
}

export interface ListRoutesParams {
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface ListRoutesResult {
  /** The answer in words, within its budget. */
  text: string;
  routes: RouteInfo[];
  /** What happened between calls. */
  notices?: string[];
}

export interface UnrouteParams {
  /** The route with this id. */
  id?: number | null;
  /** The routes with this pattern. */
  pattern?: string | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface UnrouteResult {
  /** The answer in words, within its budget. */
  text: string;
  routes: RouteInfo[];
  /** What happened between calls. */
  notices?: string[];
}

export interface AuthenticateParams {
  /** May name secrets. */
  username: string;
  /** May name secrets. */
  password: string;
  /** The only origin that gets the answer. Default: that of the current page. */
  origin?: string | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface AuthenticateResult {
  /** The answer in words, within its budget. */
  text: string;
  /** What happened between calls. */
  notices?: string[];
}

export interface EmulateParams {
  /** Such as `iphone-15`, `pixel-8`, `ipad` or `desktop`: its viewport, scale, touch and user agent. */
  device?: string | null;
  /** In CSS pixels. */
  viewport?: Size | null;
  /** Device pixels for each CSS pixel. */
  scale?: number | null;
  /** Have a touch screen, on which clicks are taps. */
  touch?: boolean | null;
  /** The preferred colour scheme. */
  colorScheme?: ColorScheme | null;
  /** Prefer reduced motion. */
  reducedMotion?: boolean | null;
  /** Such as `de-DE`. */
  locale?: string | null;
  /** Such as `Europe/Berlin`. */
  timezone?: string | null;
  /** Cut the network. */
  offline?: boolean | null;
  /** Slow the network. */
  network?: NetworkSpeed | null;
  /** Slow the processor by this factor. */
  cpu?: number | null;
  /** The `User-Agent`. */
  userAgent?: string | null;
  /** The position that pages get. */
  geolocation?: Position | null;
  /** Undo all emulation first. */
  reset?: boolean | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface EmulateResult {
  /** The answer in words, within its budget. */
  text: string;
  /** What happened between calls. */
  notices?: string[];
}

export interface PermissionsParams {
  /** Such as `geolocation`, `notifications`, `clipboard-read`, `clipboard-write`, `camera` or `microphone`. */
  grant?: string[] | null;
  /** The same names. */
  deny?: string[] | null;
  /** Default: every origin in an isolated session, else that of the current page. */
  origin?: string | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface PermissionsResult {
  /** The answer in words, within its budget. */
  text: string;
  /** What happened between calls. */
  notices?: string[];
}

export interface RunScriptParams {
  /** The script. */
  path: string;
  /** The script's `params`. */
  params?: {
    [k: string]: unknown;
  } | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface RunScriptResult {
  /** The answer in words, within its budget. */
  text: string;
  /** What the script returned. */
  value: unknown;
  /** Its `content` and `details`, if it returned those. */
  content?: unknown;
  details?: unknown;
  /** What it logged: the last 200 lines. */
  logs: string[];
  /** What happened between calls. */
  notices?: string[];
}

export interface RunTaskParams {
  /** Task files, or directories of `*.task.yaml`. */
  paths: string[];
  /** Values for the tasks' params. */
  params?: {
    [k: string]: unknown;
  } | null;
  /** Run in this session. Default: a fresh isolated one for each task. */
  inSession?: string | null;
  /** How many tasks run at once, up to 16. Default: 1. */
  jobs?: number | null;
  /** Fail where a query would need repair. */
  strict?: boolean | null;
  /** Write repairs back to the files. */
  update?: boolean | null;
  /** Replace the `act` steps of tasks that pass with the steps that they came to. */
  pin?: boolean | null;
  /** Write a JUnit report to this file. */
  junit?: string | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface RunTaskResult {
  /** The answer in words, within its budget. */
  text: string;
  tasks: TaskResult[];
  /** What happened between calls. */
  notices?: string[];
}

export interface RecordStartParams {
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface RecordStartResult {
  /** The answer in words, within its budget. */
  text: string;
  /** What happened between calls. */
  notices?: string[];
}

export interface RecordStopParams {
  /** The file to write, such as `login.task.yaml`. */
  path: string;
  /** The task's name. Default: from the file's. */
  name?: string | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface RecordStopResult {
  /** The answer in words, within its budget. */
  text: string;
  path: string;
  bytes: number;
  /** What happened between calls. */
  notices?: string[];
}

export interface IdentifyParams {
  /** An id or a query. */
  element: number | string;
  /** Describe every match, without durable queries. */
  all?: boolean | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface IdentifyResult {
  /** The answer in words, within its budget. */
  text: string;
  elements: Fingerprint[];
  /** What happened between calls. */
  notices?: string[];
}

export interface ExportParams {
  /** The task file. */
  path: string;
  /** The file to write. Default: beside the task, as `NAME.spec.ts` or `test_NAME.py`, unless that exists. */
  to?: string | null;
  /** Default: by the extension of `to`, else typescript. */
  language?: Language | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface ExportResult {
  /** The answer in words, within its budget. */
  text: string;
  path: string;
  bytes: number;
  /** What happened between calls. */
  notices?: string[];
}

export interface TraceStartParams {
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface TraceStartResult {
  /** The answer in words, within its budget. */
  text: string;
  path: string;
  /** What happened between calls. */
  notices?: string[];
}

export interface TraceStopParams {
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface TraceStopResult {
  /** The answer in words, within its budget. */
  text: string;
  path: string;
  /** What happened between calls. */
  notices?: string[];
}

export interface TraceShowParams {
  /** Default: the newest. */
  trace?: string | null;
  /** The file to write. Default: beside the trace. */
  to?: string | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface TraceShowResult {
  /** The answer in words, within its budget. */
  text: string;
  path: string;
  bytes: number;
  /** What happened between calls. */
  notices?: string[];
}

export interface ScreencastParams {
  /** Of the JPEG frames, from 0 to 100. Default: 70. */
  quality?: number | null;
  /** The longest side of a frame, in pixels. Default: 1600. */
  maxSide?: number | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface ScreencastResult {
  /** The answer in words, within its budget. */
  text: string;
  subscription: number;
  /** What happened between calls. */
  notices?: string[];
}

export interface InputParams {
  /** In order; at most 200. */
  events: InputEvent[];
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface InputResult {
  /** The answer in words, within its budget. */
  text: string;
  /** What happened between calls. */
  notices?: string[];
}

export interface PickParams {
  /** What to ask, such as "Which button do you mean?". */
  prompt?: string | null;
  /** The file for the element's picture. Without it the picture has `data`. */
  path?: string | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface PickResult {
  /** The answer in words, within its budget. */
  text: string;
  element: Element;
  /** A query that finds it and nothing else, and that does not depend on ids. */
  query: string;
  /** The element alone. */
  screenshot?: Image | null;
  inspection: Inspection;
  /** What happened between calls. */
  notices?: string[];
}

export interface FindBarrierParams {
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface FindBarrierResult {
  /** The answer in words, within its budget. */
  text: string;
  /** An unsolved CAPTCHA: `recaptcha`, `hcaptcha`, `turnstile` or `other`. */
  captcha?: string | null;
  /** A field for a password or a one-time code is shown. */
  password: boolean;
  /** The page offers little but a login form. */
  loginWall: boolean;
  /** What happened between calls. */
  notices?: string[];
}

export interface HandoffParams {
  /** What the person should do. */
  reason: string;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface HandoffResult {
  /** The answer in words, within its budget. */
  text: string;
  ended: HandoffEnd;
  url: string;
  durationMs: number;
  /** What happened between calls. */
  notices?: string[];
}

export interface ResumeParams {
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface ResumeResult {
  /** The answer in words, within its budget. */
  text: string;
  /** What happened between calls. */
  notices?: string[];
}

export interface SessionNewParams {
  /** The session's name. */
  session: string;
  /** Give it cookies and storage of its own, which end with it. */
  isolated?: boolean | null;
  /** Run it in a browser of its own, on a named profile that persists. */
  profile?: string | null;
  /** A proxy server, such as `http://user:pass@host:3128`. Needs `isolated`. */
  proxy?: string | null;
  /** The only sites that it may reach: `host`, `*.host` or `host:port`. Implies `isolated`. */
  allow?: string[] | null;
  /** Sites that it may not reach: `host` or `*.host`. Implies `isolated`. */
  deny?: string[] | null;
  /** As the params of `browser_emulate`. */
  emulate?: Emulate | null;
  /** As the params of `browser_permissions`. Without `isolated`, it needs an `origin`. */
  permissions?: Permissions | null;
  /** Close it when this connection ends. */
  ephemeral?: boolean | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface SessionNewResult {
  /** The answer in words, within its budget. */
  text: string;
  session: string;
  isolated: boolean;
  profile?: string | null;
  tabs: number;
  /** The URL of its current tab. */
  url?: string | null;
  recording: boolean;
  /** What a person is being asked to do, during a hand-off. */
  handoff?: string | null;
  /** What happened between calls. */
  notices?: string[];
}

export interface SessionListParams {
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface SessionListResult {
  /** The answer in words, within its budget. */
  text: string;
  sessions: SessionInfo[];
  /** What happened between calls. */
  notices?: string[];
}

export interface SessionCloseParams {
  /** Default: the caller's session. */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface SessionCloseResult {
  /** The answer in words, within its budget. */
  text: string;
  /** What happened between calls. */
  notices?: string[];
}

export interface ConnectParams {
  /** A port, or an http, ws or wss URL. Default: the browser that has a `DevToolsActivePort` file. */
  endpoint?: number | string | null;
  /** Headers for the handshake. Values may name secrets. */
  headers?: {
    [k: string]: string;
  } | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface ConnectResult {
  /** The answer in words, within its budget. */
  text: string;
  /** Such as `Chrome/156.0.8078.73`. */
  product: string;
  /** Absent for a browser that tabd did not launch. */
  pid?: number | null;
  headless: boolean;
  profile?: string | null;
  endpoint?: string | null;
  /** What happened between calls. */
  notices?: string[];
}

export interface ReconnectParams {
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface ReconnectResult {
  /** The answer in words, within its budget. */
  text: string;
  /** Such as `Chrome/156.0.8078.73`. */
  product: string;
  /** Absent for a browser that tabd did not launch. */
  pid?: number | null;
  headless: boolean;
  profile?: string | null;
  endpoint?: string | null;
  /** What happened between calls. */
  notices?: string[];
}

export interface DisconnectParams {
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface DisconnectResult {
  /** The answer in words, within its budget. */
  text: string;
  /** What happened between calls. */
  notices?: string[];
}

export interface SubscribeParams {
  /** Default: all. */
  events?: EventKind[] | null;
  /** Those of every session. Not for confined callers. */
  allSessions?: boolean | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface SubscribeResult {
  /** The answer in words, within its budget. */
  text: string;
  subscription: number;
  /** What happened between calls. */
  notices?: string[];
}

export interface UnsubscribeParams {
  /** As `browser_subscribe` gave it. */
  subscription: number;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface UnsubscribeResult {
  /** The answer in words, within its budget. */
  text: string;
  /** What happened between calls. */
  notices?: string[];
}

export interface GetCookiesParams {
  /** Those of this site. */
  url?: string | null;
  /** Those of every site. */
  all?: boolean | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface GetCookiesResult {
  /** The answer in words, within its budget. */
  text: string;
  cookies: Cookie[];
  /** What happened between calls. */
  notices?: string[];
}

export interface SetCookieParams {
  /** The cookie's name. */
  name: string;
  /** May name secrets. */
  value: string;
  /** The site that it is for. Default: the current page. */
  url?: string | null;
  /** Share it with the subdomains of this domain. */
  domain?: string | null;
  /** Default: `/`. */
  path?: string | null;
  /** Seconds since 1970. Default: it ends with the browser. */
  expires?: number | null;
  /** Hide it from the page's scripts. */
  httpOnly?: boolean | null;
  /** Send it only over TLS. */
  secure?: boolean | null;
  /** When it is sent across sites. */
  sameSite?: SameSite | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface SetCookieResult {
  /** The answer in words, within its budget. */
  text: string;
  /** What happened between calls. */
  notices?: string[];
}

export interface ClearCookiesParams {
  /** Only those of this name. */
  name?: string | null;
  /** Those of this site. */
  url?: string | null;
  /** Those of every site. */
  all?: boolean | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface ClearCookiesResult {
  /** The answer in words, within its budget. */
  text: string;
  /** What happened between calls. */
  notices?: string[];
}

export interface GetStorageParams {
  /** Only this key. */
  key?: string | null;
  /** Default: local. */
  area?: StorageArea | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface GetStorageResult {
  /** The answer in words, within its budget. */
  text: string;
  origin: string;
  items: {
    [k: string]: string;
  };
  /** What happened between calls. */
  notices?: string[];
}

export interface SetStorageParams {
  /** The key. */
  key: string;
  /** May name secrets. */
  value: string;
  /** Default: local. */
  area?: StorageArea | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface SetStorageResult {
  /** The answer in words, within its budget. */
  text: string;
  /** What happened between calls. */
  notices?: string[];
}

export interface ClearStorageParams {
  /** Default: every key. */
  key?: string | null;
  /** Default: local. */
  area?: StorageArea | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface ClearStorageResult {
  /** The answer in words, within its budget. */
  text: string;
  /** What happened between calls. */
  notices?: string[];
}

export interface SaveStateParams {
  /** The file to write. */
  path: string;
  /** Cover every site. */
  all?: boolean | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface SaveStateResult {
  /** The answer in words, within its budget. */
  text: string;
  path: string;
  cookies: number;
  /** The origins whose local storage it has. */
  origins: string[];
  /** What happened between calls. */
  notices?: string[];
}

export interface LoadStateParams {
  /** The file to read. */
  path: string;
  /** Cover every site in the file. */
  all?: boolean | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface LoadStateResult {
  /** The answer in words, within its budget. */
  text: string;
  path: string;
  cookies: number;
  /** The origins whose local storage it has. */
  origins: string[];
  /** What happened between calls. */
  notices?: string[];
}

export interface StatusParams {
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface StatusResult {
  /** The answer in words, within its budget. */
  text: string;
  pid: number;
  version: string;
  /** How many async tasks are alive. At rest it does not grow. */
  tasks: number;
  socket: string;
  /** The browser of the caller's session, if it runs. */
  browser?: BrowserInfo | null;
  browsers: BrowserInfo[];
  sessions: SessionInfo[];
  /** The current tab of the caller's session. */
  page?: TabInfo | null;
  /** What happened between calls. */
  notices?: string[];
}

export interface StopParams {
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface StopResult {
  /** The answer in words, within its budget. */
  text: string;
  /** The sessions that lost their tabs or their own cookies and storage. */
  sessions: SessionInfo[];
  /** What happened between calls. */
  notices?: string[];
}

export interface HelloParams {
  /** The caller's directory, environment and policy. A policy, once given, stays. */
  caller?: Caller | null;
  /** Supplies the fields that `caller.policy` omits, and `defaultSession` in the result. */
  defaultsFrom?: ProcessEnvironment | null;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface HelloResult {
  /** The answer in words, within its budget. */
  text: string;
  version: string;
  pid: number;
  /** The config file that the daemon reads. */
  config: string;
  /** With `defaultsFrom`: the session that the CLI uses in that environment. */
  defaultSession?: string | null;
  /** What happened between calls. */
  notices?: string[];
}

export interface CancelParams {
  /** The id of its request. */
  id: unknown;
  /** The session to act in. Default: "default". */
  session?: string | null;
  /** The tab to act on, or a unique prefix of its id. Default: the session's current tab. */
  targetId?: string | null;
  /** The deadline of the call, in milliseconds. */
  timeoutMs?: number | null;
}

export interface CancelResult {
  /** The answer in words, within its budget. */
  text: string;
  /** What happened between calls. */
  notices?: string[];
}
