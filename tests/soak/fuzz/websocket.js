// The least of a WebSocket server that tabd's client needs.
import { createHash } from 'node:crypto';

const HANDSHAKE_GUID = '258EAFA5-E914-47DA-95CA-C5AB0DC85B11';
const [TEXT_FRAME, BINARY_FRAME] = [0x81, 0x82];

/** @param {Buffer} payload */
function frameOf(payload) {
  const head = Buffer.alloc(10);
  // A text frame that is not UTF-8 would end the connection before tabd's own code saw it.
  head[0] = BINARY_FRAME;
  head[1] = 127;
  head.writeBigUInt64BE(BigInt(payload.length), 2);
  return Buffer.concat([head, payload]);
}

/**
 * Accepts an upgrade, and gives the function that sends a message.
 * @param {import('node:http').IncomingMessage} request
 * @param {import('node:stream').Duplex} socket
 * @param {(text: string) => void} hear
 */
export function acceptWebSocket(request, socket, hear) {
  const accept = createHash('sha1')
    .update(request.headers['sec-websocket-key'] + HANDSHAKE_GUID)
    .digest('base64');
  socket.write(
    `HTTP/1.1 101 OK\r\nupgrade: websocket\r\nconnection: upgrade\r\nsec-websocket-accept: ${accept}\r\n\r\n`,
  );
  let buffer = Buffer.alloc(0);
  socket.on('error', () => {}).on('end', () => socket.destroy());
  socket.on('data', (chunk) => {
    buffer = Buffer.concat([buffer, chunk]);
    while (buffer.length >= 2) {
      const short = buffer[1] & 127;
      const maskAt = short < 126 ? 2 : short === 126 ? 4 : 10;
      if (buffer.length < maskAt) return;
      const end = maskAt + 4 + (short < 126 ? short : short === 126 ? buffer.readUInt16BE(2) : buffer.readUInt32BE(6));
      if (buffer.length < end) return;
      const payload = buffer.subarray(maskAt + 4, end).map((byte, at) => byte ^ buffer[maskAt + (at % 4)]);
      if (buffer[0] === TEXT_FRAME) hear(Buffer.from(payload).toString());
      buffer = buffer.subarray(end);
    }
  });
  return (/** @type {Buffer} */ payload) => void socket.write(frameOf(payload));
}
