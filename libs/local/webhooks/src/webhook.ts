export const WEBHOOK_TYPES = [
  'slack',
  'teams',
  'discord',
  'jira',
  'github',
  'servicenow',
  'generic',
] as const;
export type WebhookType = (typeof WEBHOOK_TYPES)[number];

export const EVENTS = [
  'triage.state_change',
  'cve.new_critical',
  'finding.entered_act',
  'sla.breached',
  'cve.possibly_affected',
  'exception.requested',
] as const;
export type WebhookEvent = (typeof EVENTS)[number];

/** Why something else was sent: a test, a team's weekly digest, or a ticket that a person or a rule asked for. */
export const OTHER_CAUSES = ['test', 'digest', 'ticket'] as const;
export type DeliveryCause = WebhookEvent | (typeof OTHER_CAUSES)[number];

/** Stored encrypted, and never read back. */
export interface WebhookSecrets {
  url: string;
  secret: string;
  username: string | null;
  token: string | null;
}

/** One message, before it takes a destination's form. */
export interface Notice {
  event: DeliveryCause;
  title: string;
  lines: string[];
  urgent: boolean;
  /** For machines: all of it, where the lines may be cut. */
  data: object;
}
