// Generated from crates/browser/page/generated/calls.schema.json by `npm run codegen`. Do not edit.

export type WalkToken = ElementInfo | [string, number] | number;
export type FieldKind = "text" | "editor" | "picker" | "select" | "file" | "toggle" | "slider" | "list" | "other";
/**
 * The actionability check that an element failed.
 */
export type FailureReason =
  | "hidden"
  | "covered"
  | "disabled"
  | "readonly"
  | "moving"
  | "focusLost"
  | "detached"
  /**
   * It cannot be scrolled into view.
   */
  | "outside"
  /**
   * It cannot take the focus.
   */
  | "unfocusable";
export type Signal =
  | {
      type: "hitTarget";
      result: HitTargetResult;
    }
  /**
   * The mutation that `wakeOnChange` asked for.
   */
  | {
      type: "changed";
    }
  /**
   * tabd's own script is what keeps the page busy.
   */
  | {
      type: "working";
    }
  /**
   * A download is about to start.
   */
  | {
      type: "download";
    }
  | {
      type: "message";
      message: PageMessage;
    }
  /**
   * A person typed this into a password field.
   */
  | {
      type: "password";
      text: string;
    }
  /**
   * A person took a step while the session was being recorded.
   */
  | {
      type: "step";
      method: string;
      element?: Fingerprint | null;
      params?: {
        [k: string]: unknown;
      } | null;
      textBefore?: string | null;
    }
  /**
   * With no key, the person pressed Escape.
   */
  | {
      type: "picked";
      key?: number | null;
    };
/**
 * What became of a press or a release, as the hit-target interceptor saw it.
 */
export type HitTargetResult =
  | "hit"
  | "released"
  | "clicked"
  /**
   * It would have reached another element, and was blocked.
   */
  | "missed"
  /**
   * The page changed the element under the press, so Chrome sent no click.
   */
  | "noClick"
  /**
   * The element moved between the press and the release, and has not done its work.
   */
  | "targetMoved"
  /**
   * The release would have activated another control, after a press that did its work.
   */
  | "releasedElsewhere"
  /**
   * The element moved away between the clicks of a double click.
   */
  | "interrupted";

export interface Protocol {
  calls: {
    captureSnapshot: {
      request: {
        offscreenLimit: number | null;
        scope: number | null;
      };
      response: DomWalk;
    };
    listFrames: {
      request: {
        [k: string]: unknown;
      };
      response: ChildFrame[];
    };
    matchStage: {
      request: {
        /**
         * The part of a query between two `>>`.
         */
        stage: {
          terms: {
            field:
              | "role"
              | "text"
              | "clickable"
              | "visible"
              | "importance"
              | "bbox.x"
              | "bbox.y"
              | "bbox.width"
              | "bbox.height"
              | "z_index"
              | "in_viewport"
              | "is_occluded"
              | "value"
              | "checked"
              | "disabled"
              | "href"
              | "placeholder"
              | "testid"
              | "css"
              | "nth";
            operator: "=" | "!=" | "~" | "^=" | "$=" | ">" | ">=" | "<" | "<=";
            operand: string[] | number | boolean;
          }[];
          /**
           * Bare words, which match a name, exact first.
           */
          name: string | null;
        };
        scopes: number[] | null;
        hidden: boolean;
        fields: boolean;
        isLast: boolean;
        anyOne: boolean;
      };
      response: StageMatches;
    };
    matchRecent: {
      /**
       * Searches only what has changed since `wakeOnChange`.
       */
      request: {
        /**
         * The part of a query between two `>>`.
         */
        stage: {
          terms: {
            field:
              | "role"
              | "text"
              | "clickable"
              | "visible"
              | "importance"
              | "bbox.x"
              | "bbox.y"
              | "bbox.width"
              | "bbox.height"
              | "z_index"
              | "in_viewport"
              | "is_occluded"
              | "value"
              | "checked"
              | "disabled"
              | "href"
              | "placeholder"
              | "testid"
              | "css"
              | "nth";
            operator: "=" | "!=" | "~" | "^=" | "$=" | ">" | ">=" | "<" | "<=";
            operand: string[] | number | boolean;
          }[];
          /**
           * Bare words, which match a name, exact first.
           */
          name: string | null;
        };
      };
      response: StageMatches;
    };
    listNames: {
      /**
       * The key, role and name of each named element.
       */
      request: {
        [k: string]: unknown;
      };
      response: [number, string, string][];
    };
    listDuplicates: {
      request: {
        role: string;
        name: string;
      };
      response: ElementInfo[];
    };
    listRemovedKeys: {
      request: {
        keys: number[];
      };
      response: number[];
    };
    describeElement: {
      request: {
        key: number;
      };
      response: CurrentElement | null;
    };
    describeFocused: {
      request: {
        [k: string]: unknown;
      };
      response: FocusedElement | null;
    };
    describeAtPoint: {
      request: {
        /**
         * In CSS pixels of a viewport.
         */
        point: {
          x: number;
          y: number;
        };
      };
      response: ElementInfo | null;
    };
    computeFingerprints: {
      request: {
        keys: number[];
        durable: boolean;
      };
      response: (Fingerprint | null)[];
    };
    hasText: {
      request: {
        key: number | null;
        text: string;
      };
      response: boolean;
    };
    getVisibleText: {
      request: {
        [k: string]: unknown;
      };
      response: string;
    };
    readContent: {
      request: {
        key: number | null;
        html: boolean;
        minBytes: number | null;
      };
      response: PageContent;
    };
    readMetrics: {
      request: {
        [k: string]: unknown;
      };
      response: PageDescription;
    };
    readVitals: {
      /**
       * By the name of each metric, its value and the element to blame.
       */
      request: {
        [k: string]: unknown;
      };
      response: {
        [k: string]: [number, ElementInfo | null];
      };
    };
    inspectElement: {
      request: {
        key: number;
        properties: string[];
      };
      response: ElementDetails | null;
    };
    accessStorage: {
      request: {
        area: "local" | "session";
        change:
          | {
              type: "set";
              items: [string, string][];
            }
          /**
           * With no key, every item.
           */
          | {
              type: "remove";
              key: string | null;
            }
          | null;
      };
      response: OriginStorage;
    };
    findBarrier: {
      request: {
        [k: string]: unknown;
      };
      response: Barrier;
    };
    listOverlays: {
      request: {
        [k: string]: unknown;
      };
      response: OverlayLayer[];
    };
    listContainers: {
      /**
       * Those of `outer` that contain one of `inner`.
       */
      request: {
        outer: number[];
        inner: number[];
      };
      response: number[];
    };
    checkActionability: {
      /**
       * Also starts to track mutations, and arms the hit-target interceptor.
       */
      request: {
        key: number;
        actionId: number;
        /**
         * What an action requires of its element.
         */
        check:
          | "press"
          | "hover"
          /**
           * A press that stays down, anywhere inside it.
           */
          | "hold"
          /**
           * To take a value.
           */
          | "field"
          /**
           * To take the keyboard.
           */
          | "focus"
          /**
           * Only to exist.
           */
          | "presence";
        scroll: boolean;
        missCount: number;
      };
      response: Actionability;
    };
    findPointThroughFrame: {
      request: {
        frame: string;
        /**
         * In CSS pixels of a viewport.
         */
        point: {
          x: number;
          y: number;
        };
        scroll: boolean;
      };
      response: Actionability;
    };
    startTracking: {
      request: {
        actionId: number;
        blocksPress: boolean;
      };
      response: null;
    };
    stopTracking: {
      request: {
        actionId: number;
      };
      response: null;
    };
    flushHitTargetResults: {
      /**
       * Signals a release that no click followed.
       */
      request: {
        [k: string]: unknown;
      };
      response: null;
    };
    reportChanges: {
      /**
       * Waits until the page is idle first.
       */
      request: {
        timeoutMs: number;
        key: number | null;
      };
      response: ChangeReport | null;
    };
    focusElement: {
      request: {
        key: number;
      };
      response: ActionabilityFailure | null;
    };
    beginTyping: {
      /**
       * With no key, at the caret.
       */
      request: {
        key: number | null;
        text: string;
        replace: boolean;
        secret: boolean;
      };
      response: TypingStart;
    };
    readTypedValue: {
      request: {
        [k: string]: unknown;
      };
      response: TypedValue;
    };
    listChangedFields: {
      /**
       * The fields that this action set, and that the page has changed since.
       */
      request: {
        [k: string]: unknown;
      };
      response: ElementInfo[];
    };
    selectOptions: {
      request: {
        key: number;
        options: string[];
      };
      response: Selection;
    };
    listOptions: {
      request: {
        key: number;
        requested: string | null;
      };
      response: OptionList;
    };
    scrollIntoView: {
      request: {
        key: number;
      };
      response: null;
    };
    findWheelPoint: {
      request: {
        [k: string]: unknown;
      };
      response: Point;
    };
    readScrollPositions: {
      /**
       * Left, top and the greatest top of each scroller around an element or a point, innermost first.
       */
      request: {
        key: number | null;
        /**
         * In CSS pixels of a viewport.
         */
        point: {
          x: number;
          y: number;
        } | null;
        isStart: boolean;
      };
      response: [number, number, number][];
    };
    isBusy: {
      request: {
        [k: string]: unknown;
      };
      response: boolean;
    };
    waitForIdle: {
      request: {
        timeoutMs: number;
      };
      response: null;
    };
    waitForNextBox: {
      request: {
        [k: string]: unknown;
      };
      response: null;
    };
    waitForTask: {
      request: {
        [k: string]: unknown;
      };
      response: null;
    };
    waitForFrame: {
      /**
       * The next frame, and the tasks that it posts.
       */
      request: {
        [k: string]: unknown;
      };
      response: null;
    };
    waitForTwoFrames: {
      request: {
        [k: string]: unknown;
      };
      response: null;
    };
    wakeOnChange: {
      /**
       * Signals the next mutation.
       */
      request: {
        [k: string]: unknown;
      };
      response: null;
    };
    drawHighlights: {
      /**
       * False if `color` is no CSS colour.
       */
      request: {
        highlights: {
          box: [number, number, number, number];
          label: string | null;
        }[];
        color: string;
        durationMs: number;
      };
      response: boolean;
    };
    eraseHighlights: {
      request: {
        [k: string]: unknown;
      };
      response: null;
    };
    setCaretHidden: {
      request: {
        hidden: boolean;
      };
      response: null;
    };
    maskSecrets: {
      /**
       * Masks the fields that hold secrets, and gives the texts in which to look for others.
       */
      request: {
        maskId: number;
        listsText: boolean;
      };
      response: string[];
    };
    maskText: {
      /**
       * Each range has the index of a text, and its start and end in UTF-16 units.
       */
      request: {
        maskId: number;
        ranges: [number, number, number][];
        isPrint: boolean;
      };
      response: null;
    };
    unmaskSecrets: {
      request: {
        maskId: number;
      };
      response: null;
    };
    setRecording: {
      request: {
        isRecording: boolean;
      };
      response: null;
    };
    setPicking: {
      /**
       * With no prompt, picking ends.
       */
      request: {
        prompt: string | null;
      };
      response: null;
    };
  };
  signal: Signal;
}
export interface DomWalk {
  tokens: WalkToken[];
  metrics: PageMetrics;
  url: string;
  title: string;
  loading: boolean;
  isBusy: boolean;
  hasScripts: boolean;
}
export interface ElementInfo {
  /**
   * Names the element within its document.
   *
   * @default 0
   */
  key?: number;
  /**
   * @default ""
   */
  role?: string;
  /**
   * @default ""
   */
  name?: string;
  /**
   * @default [0,0,0,0]
   */
  box?: [number, number, number, number];
  /**
   * @default {}
   */
  states?: States;
  /**
   * @default false
   */
  clickable?: boolean;
  /**
   * @default false
   */
  primary?: boolean;
  /**
   * @default false
   */
  onScreen?: boolean;
  /**
   * @default false
   */
  occluded?: boolean;
  /**
   * @default false
   */
  hidden?: boolean;
  /**
   * @default 0
   */
  zIndex?: number;
  /**
   * @default null
   */
  background?: string | null;
  /**
   * The text of its row, card or dialog.
   *
   * @default null
   */
  context?: string | null;
  /**
   * @default null
   */
  heading?: string | null;
  /**
   * The id of the frame that it holds.
   *
   * @default null
   */
  frame?: string | null;
  /**
   * The tokens that follow, up to a `Close`, are its content.
   *
   * @default false
   */
  opens?: boolean;
  /**
   * @default 0
   */
  size?: number;
}
/**
 * An element's live value and states. Those that do not apply are absent.
 */
export interface States {
  /**
   * A field's value; `•••` for a password.
   */
  value?: string | null;
  checked?: boolean | null;
  /**
   * A checkbox is neither on nor off.
   */
  mixed?: boolean | null;
  selected?: boolean | null;
  expanded?: boolean | null;
  pressed?: boolean | null;
  /**
   * It marks the current page or step.
   */
  current?: boolean | null;
  disabled?: boolean | null;
  readonly?: boolean | null;
  required?: boolean | null;
  focused?: boolean | null;
  modal?: boolean | null;
  /**
   * It has more content than it shows, and scrolls.
   */
  scrollable?: boolean | null;
  /**
   * It was marked as invalid: the message, which may be empty.
   */
  invalid?: string | null;
  /**
   * A heading's level.
   */
  level?: number | null;
  /**
   * An input's type, where the role does not tell it.
   */
  inputType?: string | null;
  placeholder?: string | null;
  href?: string | null;
  testid?: string | null;
  /**
   * What the markup calls an element that has no name: its id, class or image.
   */
  markup?: string | null;
  /**
   * The first options of a select.
   */
  options?: string[] | null;
  optionCount?: number | null;
}
export interface PageMetrics {
  width: number;
  height: number;
  scrollX: number;
  scrollY: number;
  pageWidth: number;
  pageHeight: number;
}
export interface ChildFrame {
  id: string;
  matrix: [number, number, number, number, number, number];
  clip: [number, number, number, number];
  occluded: boolean;
}
export interface StageMatches {
  tier: number;
  matches: Match[];
  badSelector?: string | null;
  /**
   * The search ended early, and may have missed elements of the same name.
   *
   * @default false
   */
  isPartial?: boolean;
}
export interface Match {
  key: number;
  info?: ElementInfo | null;
  /**
   * @default []
   */
  frames?: string[];
}
/**
 * An element as it is now.
 */
export interface CurrentElement {
  info: ElementInfo;
  hasLiveCounter: boolean;
  /**
   * What its context was before a counter in it was known to change by itself.
   */
  earlierContext?: string | null;
}
export interface FocusedElement {
  info: ElementInfo;
  kind: FieldKind;
  isSecret: boolean;
}
/**
 * What is known of an element, by which it can be found again after the page has changed.
 */
export interface Fingerprint {
  /**
   * Its id in this session.
   */
  id?: number | null;
  /**
   * A query that finds it and nothing else.
   */
  query?: string | null;
  /**
   * @default ""
   */
  role?: string;
  /**
   * @default ""
   */
  name?: string;
  /**
   * Its test id, `id`, `name`, address and placeholder, each as `kind=value`.
   *
   * @default []
   */
  marks?: string[];
  /**
   * The words that tell its row from the others: as a rule, its first cell.
   */
  row?: string | null;
  /**
   * The text of its row.
   */
  context?: string | null;
  heading?: string | null;
  /**
   * The names of other controls that could be taken for it.
   *
   * @default []
   */
  others?: string[];
  /**
   * It holds a password.
   */
  secret?: boolean | null;
  /**
   * It opens or closes a part of the page.
   */
  expands?: boolean | null;
  /**
   * The form that a click on it, or Enter in it, submits; and by which button.
   */
  submits?: Submitter | null;
}
export interface Submitter {
  form: string;
  button: string;
  /**
   * The browser would refuse to send it.
   */
  invalid: boolean;
}
export interface PageContent {
  content: string;
  /**
   * More follows that was not read.
   */
  isTruncated: boolean;
}
export interface PageDescription {
  pixelRatio: number;
  metrics: PageMetrics;
  url: string;
  title: string;
}
export interface ElementDetails {
  html: string;
  styles: {
    [k: string]: string;
  };
  hiddenBecause?: string | null;
  coveredBy?: ElementInfo | null;
  coverLabel?: string | null;
  /**
   * Its key and its ancestors', with a name for each.
   */
  path: [number, string][];
}
export interface OriginStorage {
  origin: string;
  items: {
    [k: string]: string;
  };
}
/**
 * What only a person may pass.
 */
export interface Barrier {
  /**
   * An unsolved CAPTCHA: `recaptcha`, `hcaptcha`, `turnstile` or `other`.
   */
  captcha?: string | null;
  /**
   * A field for a password or a one-time code is shown.
   */
  password: boolean;
  /**
   * The page offers little but a login form.
   */
  loginWall: boolean;
}
export interface OverlayLayer {
  layer: ElementInfo;
  text: string;
  controls: ElementInfo[];
  frames: string[];
  /**
   * It is a dialog, or covers much of the page.
   */
  blocks: boolean;
}
export interface Actionability {
  /**
   * @default null
   */
  point?: Point | null;
  /**
   * @default false
   */
  scrolled?: boolean;
  failure?: ActionabilityFailure | null;
  /**
   * Absent if the element has been removed.
   */
  current?: CurrentElement | null;
  field?: FieldInfo;
  /**
   * The element is an option in the popup of this select.
   *
   * @default null
   */
  popupSelect?: number | null;
}
/**
 * In CSS pixels of a viewport.
 */
export interface Point {
  x: number;
  y: number;
}
export interface ActionabilityFailure {
  reason: FailureReason;
  /**
   * The element that covers it, or that took the focus.
   */
  by?: ElementInfo | null;
}
export interface FieldInfo {
  key: number;
  kind: FieldKind;
  isOn: boolean;
  isMultiple: boolean;
}
/**
 * What an action changed in one document.
 */
export interface ChangeReport {
  added?: WalkToken[];
  removed?: WalkToken[];
  rewritten?: WalkToken[];
  changed?: ElementInfo[];
  transient?: PageMessage[];
  /**
   * The fields that failed validation, each with its message.
   */
  invalid?: [ElementInfo, string][];
  focused?: ElementInfo | null;
  target?: ElementInfo | null;
  /**
   * @default 0
   */
  mutations?: number;
  /**
   * @default null
   */
  scrolledTo?: number | null;
  /**
   * @default []
   */
  pending?: string[];
}
/**
 * Text that the page shows as an alert or a status.
 */
export interface PageMessage {
  role: string;
  text: string;
}
export interface TypingStart {
  failure?: ActionabilityFailure | null;
  /**
   * @default null
   */
  validationError?: string | null;
  /**
   * The field's value so far.
   *
   * @default ""
   */
  before?: string;
  /**
   * @default null
   */
  capacity?: number | null;
  /**
   * @default false
   */
  isNarrow?: boolean;
  /**
   * @default false
   */
  isSecret?: boolean;
  /**
   * @default false
   */
  hasKeyListeners?: boolean;
  /**
   * The page inserted the text at once, and this is what the field then held.
   */
  inserted?: TypedValue | null;
}
export interface TypedValue {
  value: string;
  boxCount: number;
  isRemoved: boolean;
  newActiveElement?: ElementInfo | null;
}
export interface Selection {
  /**
   * @default false
   */
  isSet?: boolean;
  failure?: ActionabilityFailure | null;
  /**
   * @default null
   */
  validationError?: string | null;
  /**
   * @default null
   */
  missing?: string | null;
  /**
   * @default null
   */
  repeated?: string | null;
  /**
   * @default null
   */
  disabled?: string | null;
  /**
   * @default []
   */
  labels?: string[];
}
export interface OptionList {
  /**
   * Each with whether it is a best match for `requested`.
   */
  options: [ElementInfo, boolean][];
  isMultiple: boolean;
}
