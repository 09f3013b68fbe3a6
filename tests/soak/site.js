import { once } from 'node:events';
import { createServer } from 'node:http';

/**
 * @typedef {object} Site
 * @property {string} url
 * @property {string} otherUrl The same server as another site, whose frames get a process of their own.
 * @property {import('node:http').Server} server
 */

/**
 * Runs `work` with a server on loopback.
 * @template Result
 * @param {(url: URL, response: import('node:http').ServerResponse) => string | undefined} contentAt
 *   With no content, it has taken over the response.
 * @param {(site: Site) => Promise<Result>} work
 */
export async function withSite(contentAt, work) {
  const server = createServer((request, response) => {
    const url = new URL(request.url ?? '/', `http://${request.headers.host}`);
    response.setHeader('content-type', url.pathname.endsWith('.js') ? 'text/javascript' : 'text/html; charset=utf-8');
    const content = url.pathname === '/favicon.ico' ? '' : contentAt(url, response);
    if (content !== undefined) response.end(content);
  });
  // Chrome sends a request again when a connection that it reused closes, which would pass for a repeated action.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  try {
    return await work({ url: `http://127.0.0.1:${port}`, otherUrl: `http://localhost:${port}`, server });
  } finally {
    server.close().closeAllConnections();
  }
}
