import { isIP } from 'node:net';
import { getOrCreate } from '@trisage/collections';
import { asText, type JsonObject } from '@trisage/text-streams';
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

/** OpenVAS's second parser gives a host two endpoints: its address with the port, and its name. */
export function asOneHost(places: readonly Occurrence[]): readonly Occurrence[] {
  const isAddress = ({ endpoint }: Occurrence): boolean => isIP(asText(endpoint['host']) ?? '') > 0;
  const [addressed, named] = [places.find(isAddress), places.find((place) => !isAddress(place))];
  if (places.length !== 2 || !addressed || !named) return places;
  const { endpoint, status } = addressed;
  return [{ endpoint: { ...endpoint, host: named.endpoint['host'], address: endpoint['host'] }, status }];
}
