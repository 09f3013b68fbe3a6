import { createServer, request as forward } from 'node:http';
import { listenOnLoopback } from '../../fixtures/static-server.js';

/**
 * A proxy that reaches only these origins, since a misread instruction may name any host. tabd's own site rules would
 * do, but they rule out the raw protocol command that installs the witness.
 * @param {string[]} origins All on this machine.
 * @returns {Promise<import('../../fixtures/static-server.js').Server>}
 */
export async function startFence(origins) {
  const server = createServer((request, response) => {
    const url = new URL(request.url ?? '/', 'http://invalid');
    if (!origins.includes(url.origin)) return void response.writeHead(403).end('Not a page of the evaluation');
    const { method, headers } = request;
    const onward = forward({ host: '127.0.0.1', port: url.port, path: url.pathname + url.search, method, headers });
    onward.on('response', (result) => result.pipe(response.writeHead(result.statusCode ?? 502, result.headers)));
    onward.on('error', () => response.destroy());
    request.pipe(onward);
  });
  return listenOnLoopback(server);
}
