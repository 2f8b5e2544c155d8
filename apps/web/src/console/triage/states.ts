import type { Schemas } from '../api';

export type Item = Schemas['TriageItem'];
export type State = Item['state'];

/** In the order of their keys, from 1. */
export const STATES: State[] = ['pending', 'in_review', 'accepted', 'in_progress', 'resolved', 'dismissed'];

export const STATE_COLOURS: Record<State, string> = {
  pending: 'gray',
  in_review: 'yellow',
  accepted: 'teal',
  in_progress: 'brand',
  resolved: 'green',
  dismissed: 'gray',
};

export function isFinished(state: State): boolean {
  return state === 'resolved' || state === 'dismissed';
}
