// Built-ins, captured before the page's scripts can replace them.

export const { apply } = Reflect;
export const { then } = Promise.prototype;
export const { observe, disconnect } = MutationObserver.prototype;
export const {
  setTimeout: nativeSetTimeout,
  clearTimeout: nativeClearTimeout,
  MessagePort: NativeMessagePort,
  Proxy: NativeProxy,
  // An event target that both worlds share.
  performance: eventBus,
} = window;
export const nativeGetEventListeners = typeof getEventListeners === 'function' ? getEventListeners : undefined;
export const getTime = eventBus.now.bind(eventBus);

const { addEventListener, removeEventListener, dispatchEvent } = EventTarget.prototype;
const { CustomEvent: NativeCustomEvent } = window;
const eventGetter = Object.getOwnPropertyDescriptor(window, 'event')?.get;

export const getCurrentEvent = () => eventGetter && apply(eventGetter, window, []);

/** @type {(target: EventTarget, type: string, listener: (event: any) => void) => void} */
export const addListener = (target, type, listener) => apply(addEventListener, target, [type, listener]);

/** @type {(target: EventTarget, type: string, listener: (event: any) => void) => void} */
export const removeListener = (target, type, listener) => apply(removeEventListener, target, [type, listener]);

/** @type {(name: string, detail?: unknown) => void} */
export function notifyAgent(name, detail) {
  apply(dispatchEvent, eventBus, [new NativeCustomEvent(CHANNEL + name, { detail })]);
}
