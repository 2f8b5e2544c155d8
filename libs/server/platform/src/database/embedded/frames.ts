import type { Socket } from 'node:net';

const LENGTH_BYTES = 4;

/** The owner's last frame: it has run nothing that it has not answered. */
export const CLOSING = Buffer.alloc(0);

export function writeFrame(socket: Socket, payload: Buffer): void {
  const length = Buffer.alloc(LENGTH_BYTES);
  length.writeUInt32BE(payload.length);
  socket.write(Buffer.concat([length, payload]));
}

export function readFrames(socket: Socket, onFrame: (payload: Buffer) => void): void {
  let chunks: Buffer[] = [];
  let held = 0;
  let length: number | null = null;
  socket.on('data', (chunk: Buffer) => {
    chunks.push(chunk);
    held += chunk.length;
    while (held >= (length ?? LENGTH_BYTES)) {
      const bytes = Buffer.concat(chunks);
      const part = bytes.subarray(0, length ?? LENGTH_BYTES);
      chunks = [bytes.subarray(part.length)];
      held -= part.length;
      if (length === null) {
        length = part.readUInt32BE();
      } else {
        length = null;
        onFrame(part);
      }
    }
  });
}
