import type { FastifyReply } from 'fastify';

let waiting: { reply: FastifyReply; json: string }[] = [];

/**
 * Sends at the end of this turn of the event loop, in a row with the other answers of the turn. Writing to a
 * peer that has fallen asleep since the last write costs more than the rest of a lookup.
 */
export function sendWithOthers(reply: FastifyReply, json: string): void {
  if (waiting.push({ reply, json }) === 1) setImmediate(sendAll);
}

function sendAll(): void {
  const answers = waiting;
  waiting = [];
  for (const { reply, json } of answers) void reply.type('application/json; charset=utf-8').send(json);
}
