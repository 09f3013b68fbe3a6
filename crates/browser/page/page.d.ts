// Ambient types: the globals of the page's modules, and the types that they share. `calls.d.ts` has Rust's types.

/** The random prefix of the events between the hook and the isolated world. Rust defines it around each bundle. */
declare const CHANNEL: string;
/** The DevTools binding that reaches Rust. Only the isolated world has it. */
declare function tabdSignal(json: string): void;
/** From DevTools' command-line API, while the hook starts. */
declare function getEventListeners(target: EventTarget): Record<string, unknown[] | undefined>;

interface Edges {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

type Field = HTMLInputElement | HTMLTextAreaElement;

interface PointOptions {
  scroll: boolean;
  /** Any point inside the element is acceptable. */
  loose?: boolean;
  /** How many of the points returned so far were covered in an ancestor frame. */
  missCount?: number;
}

type PointResult = Pick<Actionability, 'point' | 'scrolled' | 'failure'>;

/** A point that hits an element, or else the element that covers it. */
interface HitTestResult {
  point?: Point;
  blocker?: Element;
}

interface TextChange {
  before: string;
  after: string;
}

/** The hook's record of the work that an action caused. */
interface Activity {
  pending: string[];
  /** Increases whenever such work starts or ends. */
  eventCount: number;
  observesFrames: boolean;
  drawsFrames: boolean;
}

/** A view of `T` through which neither its fields nor its collections can be changed. */
type ReadonlyFields<T> = {
  readonly [Name in keyof T]: T[Name] extends Map<infer Key, infer Value>
    ? ReadonlyMap<Key, Value>
    : T[Name] extends Set<infer Value>
      ? ReadonlySet<Value>
      : T[Name] extends unknown[]
        ? Readonly<T[Name]>
        : T[Name];
};
