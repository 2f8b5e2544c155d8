/** Least advanced first. */
export const TRIAGE_STATES = [
  'pending',
  'in_review',
  'accepted',
  'in_progress',
  'resolved',
  'dismissed',
] as const;
export type TriageState = (typeof TRIAGE_STATES)[number];

/** The queue's states, and that of a finding with no CVE in the queue. */
export const TRIAGE_STATUSES = ['untriaged', ...TRIAGE_STATES] as const;
export type TriageStatus = (typeof TRIAGE_STATUSES)[number];
