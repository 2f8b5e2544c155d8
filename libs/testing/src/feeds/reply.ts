export interface Reply {
  status: number;
  headers?: Record<string, string>;
  body?: string | Buffer;
}

export const NOT_FOUND: Reply = { status: 404, body: 'Not Found' };

export function jsonReply(value: unknown): Reply {
  return { status: 200, headers: { 'content-type': 'application/json' }, body: JSON.stringify(value) };
}
