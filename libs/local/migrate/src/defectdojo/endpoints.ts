import { getOrCreate } from '@trisage/collections';
import type { JsonObject } from '@trisage/text-streams';
import type { SourceApi } from '../source-api';
import { listOf } from './lists';

/** A finding on one endpoint, where it has a date and a state of its own. */
export interface Occurrence {
  endpoint: JsonObject;
  status: JsonObject;
}

/** By the finding's id. A finding's own `endpoints` will not do, since version 3 fills it with other ids. */
export async function readOccurrences(api: SourceApi): Promise<Map<unknown, Occurrence[]>> {
  const endpoints = new Map<unknown, JsonObject>();
  for await (const endpoint of listOf(api, 'endpoints')) endpoints.set(endpoint['id'], endpoint);
  const occurrences = new Map<unknown, Occurrence[]>();
  for await (const status of listOf(api, 'endpoint_status'))
    getOrCreate(occurrences, status['finding'], () => []).push({
      endpoint: endpoints.get(status['endpoint']) ?? {},
      status,
    });
  return occurrences;
}
