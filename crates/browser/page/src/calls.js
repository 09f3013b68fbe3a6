// Every call that Rust makes into the isolated world, by name. `generated/calls.d.ts` has the signatures.

import { prepareAction } from './actions/actionability.js';
import { findPointThroughFrame } from './actions/clickable-point.js';
import { beginTyping, listRevertedFields, readTypedValue, waitForNextSegment } from './actions/fill.js';
import { describeFocusedElement, focusByKey } from './actions/focus.js';
import { endAction, trackAction } from './actions/lifecycle.js';
import { findWheelPoint, getScrollPositions, scrollIntoView } from './actions/scroll.js';
import { listOptions, selectOptions } from './actions/select.js';
import { isBusy, settlePage } from './actions/settle.js';
import { readContent } from './content/read.js';
import { getVisibleText, hasText } from './content/visible-text.js';
import { filterContainerKeys, filterRemovedKeys } from './dom/keys.js';
import { waitForFrame, waitForTask } from './dom/scheduling.js';
import { describeByKey, describeElementAt } from './elements/element-info.js';
import { detectChallenge } from './inspection/challenges.js';
import { inspectElement } from './inspection/element.js';
import { findOverlays } from './inspection/overlays.js';
import { accessStorage } from './inspection/storage.js';
import { getWebVitals } from './inspection/web-vitals.js';
import { reportMissingClick } from './interceptors/press.js';
import { scanAfterAction, scanPage, signalOnChange } from './observers/scan.js';
import { drawHighlights, removeHighlights } from './overlay/highlights.js';
import { setPickPrompt } from './recorder/picker.js';
import { setRecording } from './recorder/recorder.js';
import { hideCaret } from './screenshot/caret.js';
import { maskSecretFields, maskText, removeMask } from './screenshot/mask.js';
import { getFingerprints } from './selectors/fingerprint.js';
import { findByRoleAndName, listNamedElements } from './selectors/names.js';
import { matchQuery, matchRecent } from './selectors/query.js';
import { captureSnapshot, getPageInfo } from './snapshot/capture.js';
import { reportAction } from './snapshot/diff.js';
import { listChildFrames } from './snapshot/frames.js';

/**
 * @template Request, Response
 * @typedef {object} ScanningCall
 * @property {(request: Request, pending?: string[]) => Response} handler `pending` is the result of `wait`.
 * @property {() => void} scan Finds the shadow roots and frames that the synchronous `handler` needs.
 * @property {(request: Request) => Promise<string[]>} [wait] Runs before the pass starts.
 */

/**
 * @template Request, Response
 * @typedef {object} DirectCall
 * @property {(request: Request) => Response | Promise<Response>} handler
 * @property {undefined} [scan]
 * @property {undefined} [wait]
 */

/**
 * @template Request, Response
 * @typedef {ScanningCall<Request, Response> | DirectCall<Request, Response>} Call
 */

/**
 * Rust decodes a `()` response only from null.
 * @param {Promise<unknown>} promise
 */
async function discardResult(promise) {
  await promise;
}

/** @type {{readonly [Name in keyof PageCalls]: Call<CallRequest<Name>, CallResponse<Name>>}} */
export const CALLS = {
  captureSnapshot: { handler: captureSnapshot, scan: scanPage },
  findBarrier: { handler: detectChallenge, scan: scanPage },
  getVisibleText: { handler: getVisibleText, scan: scanPage },
  hasText: { handler: hasText, scan: scanPage },
  listDuplicates: { handler: findByRoleAndName, scan: scanPage },
  listFrames: { handler: listChildFrames, scan: scanPage },
  listNames: { handler: listNamedElements, scan: scanPage },
  listOverlays: { handler: findOverlays, scan: scanPage },
  matchStage: { handler: matchQuery, scan: scanPage },
  readContent: { handler: readContent, scan: scanPage },
  reportChanges: { handler: reportAction, scan: scanAfterAction, wait: settlePage },

  accessStorage: { handler: accessStorage },
  beginTyping: { handler: beginTyping },
  checkActionability: { handler: prepareAction },
  computeFingerprints: { handler: getFingerprints },
  describeAtPoint: { handler: describeElementAt },
  describeElement: { handler: describeByKey },
  describeFocused: { handler: describeFocusedElement },
  drawHighlights: { handler: drawHighlights },
  eraseHighlights: { handler: () => removeHighlights() },
  findPointThroughFrame: { handler: findPointThroughFrame },
  findWheelPoint: { handler: findWheelPoint },
  flushHitTargetResults: { handler: reportMissingClick },
  focusElement: { handler: focusByKey },
  inspectElement: { handler: inspectElement },
  isBusy: { handler: isBusy },
  listChangedFields: { handler: listRevertedFields },
  listContainers: { handler: filterContainerKeys },
  listOptions: { handler: listOptions },
  listRemovedKeys: { handler: filterRemovedKeys },
  maskSecrets: { handler: maskSecretFields },
  maskText: { handler: maskText },
  matchRecent: { handler: matchRecent },
  readMetrics: { handler: getPageInfo },
  readScrollPositions: { handler: getScrollPositions },
  readTypedValue: { handler: readTypedValue },
  readVitals: { handler: getWebVitals },
  scrollIntoView: { handler: scrollIntoView },
  selectOptions: { handler: selectOptions },
  setCaretHidden: { handler: hideCaret },
  setPicking: { handler: setPickPrompt },
  setRecording: { handler: setRecording },
  startTracking: { handler: trackAction },
  stopTracking: { handler: endAction },
  unmaskSecrets: { handler: removeMask },
  waitForFrame: { handler: () => discardResult(waitForFrame().then(waitForTask)) },
  waitForIdle: { handler: (request) => discardResult(settlePage(request)) },
  waitForNextBox: { handler: waitForNextSegment },
  waitForTask: { handler: () => discardResult(waitForTask().then(waitForTask)) },
  waitForTwoFrames: { handler: () => discardResult(waitForFrame().then(waitForFrame)) },
  wakeOnChange: { handler: signalOnChange },
};
