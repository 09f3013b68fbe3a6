const CALL_TIMEOUT_S = 90;

/**
 * Keeps one hung call from hanging the whole benchmark.
 * @template Result
 * @param {string} description
 * @param {Promise<Result>} call
 * @returns {Promise<Result>}
 */
export function withDeadline(description, call) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(
      () => reject(new Error(`${description} took over ${CALL_TIMEOUT_S} s`)),
      CALL_TIMEOUT_S * 1000,
    );
    call.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/**
 * Times a call over an open connection.
 * @template Result
 * @param {string} description
 * @param {() => Promise<Result>} call
 */
export async function timed(description, call) {
  const start = performance.now();
  const result = await withDeadline(description, call());
  return { result, ms: performance.now() - start };
}
