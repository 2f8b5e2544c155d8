import { Injectable, type Type } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { getSchemaPath, type OpenAPIObject } from '@nestjs/swagger';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';

type Operation = NonNullable<OpenAPIObject['paths'][string]['get']>;

export interface PlainRoute {
  /** As OpenAPI writes it: `/v1/cve/{id}`. */
  path: string;
  operation: Omit<Operation, 'responses'>;
  /** The described class of what it answers with 200. */
  answer: Type;
  refusals: Record<number, string>;
  handle: (request: FastifyRequest, reply: FastifyReply) => void | Promise<void>;
}

/** A server's routes, as its OpenAPI document describes them. */
@Injectable()
export class Routes {
  readonly plain: { paths: OpenAPIObject['paths']; models: Type[] } = { paths: {}, models: [] };
  /** Set when the server starts. The document is built when it is first asked for, which spares every start. */
  document!: () => OpenAPIObject;

  constructor(private readonly adapterHost: HttpAdapterHost) {}

  /**
   * Registers a GET route with Fastify alone, since Nest's guards, pipes and promises cost a hot route a sixth of
   * its time. No guard runs for it; hooks and error bodies apply. Call it while the modules are being built.
   */
  addPlain({ path, operation, answer, refusals, handle }: PlainRoute): void {
    const content = { 'application/json': { schema: { $ref: getSchemaPath(answer) } } };
    const responses: Operation['responses'] = { 200: { description: 'Success.', content } };
    for (const [status, description] of Object.entries(refusals)) responses[status] = { description };
    this.plain.paths[path] = { get: { ...operation, responses } };
    this.plain.models.push(answer);
    this.adapterHost.httpAdapter
      .getInstance<FastifyInstance>()
      .get(
        path.replace(/\{(\w+)\}/g, ':$1'),
        (request, reply) => void handle(request, reply)?.catch((error: unknown) => void reply.send(error)),
      );
  }
}
