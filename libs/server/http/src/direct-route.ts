import type { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';

/**
 * Answers one GET route without Nest's guards, pipes and promises, which cost the hottest one a sixth of its
 * time. Hooks and error bodies still apply. Call it from a constructor, before the routes are added.
 */
export function answerDirectly(
  { httpAdapter }: HttpAdapterHost,
  url: string,
  answer: (request: FastifyRequest, reply: FastifyReply) => void | Promise<void>,
): void {
  httpAdapter.getInstance<FastifyInstance>().addHook('onRoute', (route) => {
    if (route.url !== url || route.method !== 'GET') return;
    route.handler = (request, reply) =>
      void answer(request, reply)?.catch((error: unknown) => void reply.send(error));
  });
}
