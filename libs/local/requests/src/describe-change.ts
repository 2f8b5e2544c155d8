import type { RequestedChange } from './entities';

const VERBS = { accepted: 'accept the risk', dismissed: 'dismiss', open: 'withdraw the decision' };

/** Completes "… asks to". */
export function describeChange({ state, expiresAt, tag, band, dueAt }: RequestedChange): string {
  const decision = [
    state ? VERBS[state] : expiresAt && 'extend the acceptance',
    expiresAt && `until ${expiresAt.slice(0, 10)}`,
    tag && `on every asset tagged ${tag}`,
  ];
  return [
    decision.filter(Boolean).join(' '),
    band === null ? 'use the computed band' : band && `set the band to ${band}`,
    dueAt === null ? 'use the computed deadline' : dueAt && `move the deadline to ${dueAt.slice(0, 10)}`,
  ]
    .filter(Boolean)
    .join(' and ');
}
