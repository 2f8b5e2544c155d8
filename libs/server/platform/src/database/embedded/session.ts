/** One client's conversation with the embedded database, in PostgreSQL's wire protocol. */
export interface Session {
  /** Null when the owner has gone without running the request, so that it is safe to send to the next. */
  exchange(request: Buffer): Promise<Buffer | null>;
  /** Rolls back what is unfinished. */
  close(): Promise<void>;
}

export const READY_AND_IDLE = Buffer.from('Z\0\0\0\x05I', 'latin1');

export function endsOutsideTransaction(reply: Buffer): boolean {
  return reply.subarray(-READY_AND_IDLE.length).equals(READY_AND_IDLE);
}

export function simpleQuery(sql: string): Buffer {
  const message = Buffer.from(`Q\0\0\0\0${sql}\0`);
  message.writeUInt32BE(message.length - 1, 1);
  return message;
}

const ERROR_RESPONSE = 'E'.charCodeAt(0);

export function isPanic(reply: Buffer): boolean {
  for (let at = 0; at + 5 <= reply.length; at += 1 + reply.readUInt32BE(at + 1)) {
    if (reply[at] === ERROR_RESPONSE && reply.toString('latin1', at + 5, at + 12) === 'SPANIC\0') return true;
  }
  return false;
}
