import type { Actor } from './types';

/** An actor while it is being put together, before it has an id. */
export interface Profile extends Omit<Actor, 'id'> {
  techniques: string[];
  /** The keys under which its id is stored, the most stable first. */
  anchors: string[];
}

export function refAnchor(source: string, ref: string): string {
  return `${source}:${ref}`;
}

export function nameAnchor(key: string): string {
  return `name:${key}`;
}
