// Reads and writes Web Storage.

/**
 * @param {CallRequest<'accessStorage'>} request
 * @returns {OriginStorage}
 */
export function accessStorage({ area, change }) {
  const storage = area === 'local' ? localStorage : sessionStorage;
  if (change?.type === 'set') {
    for (const [key, value] of change.items) storage.setItem(key, value);
  } else if (change?.type === 'remove') {
    if (change.key === null) storage.clear();
    else storage.removeItem(change.key);
  }
  const names = Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? '');
  return { origin, items: Object.fromEntries(names.map((name) => [name, storage.getItem(name) ?? ''])) };
}
