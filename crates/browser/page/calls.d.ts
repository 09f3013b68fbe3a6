// Ambient names for the types in `generated/calls.d.ts`, which is generated from Rust's types. Rust serializes `None` as
// null, and accepts null or an absent property for an `Option`.

import type * as Rust from './generated/calls.js';

/** `dispatchCall` serializes an undefined result as null. Rust's `()` accepts only null. */
type HandlerResult<Response> = [Response] extends [null]
  ? void
  : null extends Response
    ? Response | undefined
    : SparseRecord<Response>;
/** `JSON.stringify` omits the undefined values of a map. */
type SparseRecord<T> = string extends keyof T ? Record<string, T[keyof T] | undefined> : T;

declare global {
  type PageCalls = Rust.Protocol['calls'];
  type CallRequest<Name extends keyof PageCalls> = PageCalls[Name]['request'];
  type CallResponse<Name extends keyof PageCalls> = HandlerResult<PageCalls[Name]['response']>;
  /** A Rust `Option` as a whole response. */
  type Optional<T> = T | null | undefined;

  type Actionability = Rust.Actionability;
  type ActionabilityFailure = Rust.ActionabilityFailure;
  type Barrier = Rust.Barrier;
  type ChangeReport = Rust.ChangeReport;
  type ChildFrame = Rust.ChildFrame;
  type CurrentElement = Rust.CurrentElement;
  type DomWalk = Rust.DomWalk;
  type ElementDetails = Rust.ElementDetails;
  type FieldKind = Rust.FieldKind;
  type Fingerprint = Rust.Fingerprint;
  type FocusedElement = Rust.FocusedElement;
  type HitTargetResult = Rust.HitTargetResult;
  type Match = Rust.Match;
  type OptionList = Rust.OptionList;
  type OriginStorage = Rust.OriginStorage;
  type OverlayLayer = Rust.OverlayLayer;
  type PageContent = Rust.PageContent;
  type PageDescription = Rust.PageDescription;
  type PageMessage = Rust.PageMessage;
  type Point = Rust.Point;
  type Signal = Rust.Signal;
  type StageMatches = Rust.StageMatches;
  type States = Rust.States;
  type TypedValue = Rust.TypedValue;
  type TypingStart = Rust.TypingStart;
  type OptionSelection = Rust.Selection;
  type HighlightBox = CallRequest<'drawHighlights'>['highlights'][number];
  type Vital = PageCalls['readVitals']['response'][string];
  type NamedElement = CallResponse<'listNames'>[number];
  type ScrollPosition = CallResponse<'readScrollPositions'>[number];

  /** Rust has defaults for these properties, but the page always sets them. */
  type ElementInfo = Rust.ElementInfo & Required<Pick<Rust.ElementInfo, 'key' | 'role' | 'name' | 'box' | 'states'>>;
  /** An element, text with its flags, a marker, or (if negative) a count of skipped controls. */
  type SnapshotItem = ElementInfo | Exclude<Rust.WalkToken, Rust.ElementInfo>;

  // Wider than Rust's types, because the type of `operand` depends on `field`. `CALLS` checks that Rust's are assignable.
  interface Term {
    field: string;
    operator: string;
    operand: any;
  }

  interface Stage {
    terms: Term[];
    name: string | null;
  }
}
