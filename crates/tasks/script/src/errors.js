// Errors with Node's codes.

/** @type {(code: string, message: string, type?: ErrorConstructor) => Error} */
export const createError = (code, message, type = Error) => Object.assign(new type(message), { code });

/** @type {(feature: string) => never} */
export function throwUnsupported(feature) {
  throw createError('ERR_NOT_SUPPORTED', `${feature} is not supported in tabd scripts`, TypeError);
}
