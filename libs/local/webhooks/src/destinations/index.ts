import { signedHeaders } from '@trisage/server/delivery';
import type { WebhookType } from '../webhook';
import { discord, slack, teams } from './chat';
import type { Destination } from './destination';
import { github, jira, servicenow } from './tickets';

const generic: Destination = {
  kind: 'machine',
  gapMs: 0,
  body: ({ event, data }, _webhook, now) => ({ event, timestamp: now.toISOString(), data }),
  request: ({ secret, token }, delivery, now) => ({
    headers: { ...signedHeaders(delivery, secret, now), ...(token && { authorization: `Bearer ${token}` }) },
  }),
};

export const DESTINATIONS: Readonly<Record<WebhookType, Destination>> = {
  slack,
  teams,
  discord,
  jira,
  github,
  servicenow,
  generic,
};
