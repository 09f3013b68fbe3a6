import { once } from 'node:events';
import { createConnection, createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

/** A second socket to the daemon, for the length of a test. `sent` gives the params of each call of a method. */
export async function startRecordingProxy(t, tabd) {
  const [path, requests, sockets] = [join(tabd.home, 'tap.sock'), [], []];
  const server = createServer((client) => {
    const daemon = createConnection(tabd.socketPath);
    sockets.push(client, daemon);
    client.pipe(daemon).pipe(client);
    createInterface(client).on('line', (line) => requests.push(JSON.parse(line)));
  });
  await once(server.listen(path), 'listening');
  t.after(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return {
    path,
    sent: (name) => requests.filter(({ method }) => method === `browser_${name}`).map(({ params }) => params),
  };
}
