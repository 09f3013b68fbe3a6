// What a browser with one tab says. Its addresses have a made-up scheme, so that no damaged one can be fetched.

const URL = 'mock://shop/cart';
const TAB = { targetId: 'TAB', type: 'page', url: URL, title: 'Cart', browserContextId: 'CONTEXT', attached: true };
const FRAME = { id: 'TAB', loaderId: 'LOADER', url: URL, securityOrigin: 'mock://shop' };
const STACK = { callFrames: [{ functionName: 'save', url: URL, lineNumber: 3, columnNumber: 8, scriptId: '1' }] };
const HEADERS = { Cookie: 'sid=abc123def456', Authorization: 'Basic YTpi', 'content-type': 'application/json' };
const TIMING = {
  requestTime: 1,
  dnsStart: 0,
  dnsEnd: 1,
  connectStart: 1,
  connectEnd: 2,
  sendStart: 2,
  sendEnd: 3,
  receiveHeadersEnd: 9,
};
const RESPONSE = { url: URL, status: 500, statusText: 'No', headers: HEADERS, mimeType: 'text/plain', timing: TIMING };
const PREVIEW = { type: 'object', overflow: true, properties: [{ name: 'a', type: 'number', value: '1' }] };
const REQUEST = { requestId: 'R1', frameId: 'TAB', loaderId: 'LOADER', timestamp: 2, type: 'Fetch' };

/** @type {(method: string, params: object) => object} */
const ofTab = (method, params) => ({ method, params, sessionId: 'SESSION' });

export const ATTACHED = { method: 'Target.attachedToTarget', params: { sessionId: 'SESSION', targetInfo: TAB } };

export const EVENTS = [
  { method: 'Target.targetCreated', params: { targetInfo: { ...TAB, targetId: 'POPUP', openerId: 'TAB' } } },
  { method: 'Target.targetInfoChanged', params: { targetInfo: TAB } },
  { method: 'Target.targetDestroyed', params: { targetId: 'POPUP' } },
  ofTab('Target.attachedToTarget', { sessionId: 'CHILD', targetInfo: { ...TAB, targetId: 'INNER', type: 'iframe' } }),
  ofTab('Target.detachedFromTarget', { sessionId: 'CHILD' }),
  ofTab('Page.frameAttached', { frameId: 'INNER', parentFrameId: 'TAB' }),
  ofTab('Page.frameDetached', { frameId: 'INNER', reason: 'remove' }),
  ofTab('Page.frameNavigated', { frame: FRAME, type: 'Navigation' }),
  ofTab('Page.frameNavigated', { frame: { ...FRAME, id: 'INNER', parentId: 'TAB' } }),
  ofTab('Page.navigatedWithinDocument', { frameId: 'TAB', url: `${URL}#x` }),
  ofTab('Page.loadEventFired', { timestamp: 3 }),
  ofTab('Page.javascriptDialogOpening', { type: 'prompt', message: 'Name?', defaultPrompt: 'Ada', url: URL }),
  ofTab('Page.javascriptDialogClosed', { result: true }),
  ofTab('Runtime.executionContextCreated', {
    context: { id: 2, uniqueId: 'U', name: 'tabd', auxData: { frameId: 'TAB' } },
  }),
  ofTab('Runtime.bindingCalled', { name: 'tabdSignal', payload: '{"press":"hit"}', executionContextId: 2 }),
  ofTab('Runtime.consoleAPICalled', {
    type: 'error',
    args: [
      { type: 'string', value: '%s é %o %c' },
      { type: 'object', preview: PREVIEW },
    ],
    stackTrace: STACK,
    timestamp: 1e12,
  }),
  ofTab('Runtime.exceptionThrown', {
    timestamp: 1e12,
    exceptionDetails: {
      text: 'Uncaught',
      lineNumber: 1,
      columnNumber: 2,
      url: URL,
      stackTrace: STACK,
      exception: { description: 'Error: no' },
    },
  }),
  ofTab('Log.entryAdded', { entry: { source: 'security', level: 'error', text: 'Blocked', url: URL, lineNumber: 4 } }),
  ofTab('Network.requestWillBeSent', {
    ...REQUEST,
    wallTime: 1e9,
    request: { url: URL, method: 'POST', headers: HEADERS, postData: 'a=1' },
    initiator: { type: 'script', stack: STACK },
  }),
  ofTab('Network.responseReceived', { ...REQUEST, response: RESPONSE }),
  ofTab('Network.loadingFinished', { ...REQUEST, timestamp: 4, encodedDataLength: 120 }),
  ofTab('Network.loadingFailed', { ...REQUEST, timestamp: 4, errorText: 'net::ERR_FAILED' }),
  ofTab('Network.webSocketFrameReceived', { ...REQUEST, response: { opcode: 1, payloadData: 'hi' } }),
];

/** Any other command gets an empty result. @type {Record<string, object>} */
export const RESULTS = {
  'Browser.getVersion': { product: 'Chrome/156.0.0.0', userAgent: 'Mock', protocolVersion: '1.3' },
  'Target.getTargets': { targetInfos: [TAB] },
  'Target.createTarget': { targetId: 'TAB' },
  'Target.attachToTarget': { sessionId: 'SESSION' },
  'Page.getFrameTree': { frameTree: { frame: FRAME } },
  'Page.createIsolatedWorld': { executionContextId: 2 },
  'Runtime.evaluate': { result: { type: 'number', value: 2 } },
  'Runtime.callFunctionOn': { result: { type: 'string', value: '{"value":null}' } },
  'Network.getResponseBody': { body: 'e30=', base64Encoded: true },
  'Storage.getCookies': { cookies: [{ name: 'sid', value: 'abc', domain: 'shop', path: '/', expires: 1e9 }] },
};
