import { createServer } from 'node:http';
import { listenOnLoopback } from '../fixtures/static-server.js';

/**
 * Serves a copy of a site from memory, and adds `/guarded/NAME/`, which asks for HTTP authentication as NAME.
 * @param {string} origin
 * @returns {Promise<import('../fixtures/static-server.js').Server>}
 */
export async function guardCopyOf(origin) {
  /** @type {Map<string, {status: number, type: string, body: Buffer}>} */
  const copies = new Map();

  /** @param {string} path */
  async function copy(path) {
    const original = await fetch(origin + path);
    const body = Buffer.from(await original.arrayBuffer());
    return { status: original.status, type: original.headers.get('content-type') ?? '', body };
  }

  const server = createServer(async ({ url = '/', headers }, response) => {
    const [path] = url.split('?');
    const user = /^\/guarded\/(\w+)\//.exec(path)?.[1];
    if (user) {
      const credentials = Buffer.from(headers.authorization?.slice('Basic '.length) ?? '', 'base64').toString();
      response
        .writeHead(credentials.startsWith(`${user}:`) ? 200 : 401, { 'www-authenticate': `Basic realm="${user}"` })
        .end();
      return;
    }
    const file = copies.get(path) ?? (await copy(path));
    copies.set(path, file);
    response.writeHead(file.status, { 'content-type': file.type }).end(file.body);
  });
  return listenOnLoopback(server);
}
