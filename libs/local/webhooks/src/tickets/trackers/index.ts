import type { StoredWebhook } from '../../entities';
import type { WebhookType } from '../../webhook';
import { GitHubIssues } from './github';
import { Jira } from './jira';
import { ServiceNow } from './servicenow';
import type { Tracker, TrackerCall, TrackerSettings } from './tracker';

interface TrackerKind {
  /** How the URL of its API ends. */
  path: RegExp;
  Client: new (settings: TrackerSettings, call: TrackerCall) => Tracker;
}

export const TRACKERS: Readonly<Partial<Record<WebhookType, TrackerKind>>> = {
  jira: { path: /\/rest\/api\/(2|3|latest)\/issue$/, Client: Jira },
  github: { path: /\/repos\/[^/]+\/[^/]+\/issues$/, Client: GitHubIssues },
  servicenow: { path: /\/api\/now\/(v\d+\/)?table\/\w+$/, Client: ServiceNow },
};

export function apiUrlOf(url: string): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname.replace(/\/$/, '');
}

/** False for a URL that only takes tickets and tells nothing of them, such as Jira Automation's. */
export function isTracker({ type, secrets }: Pick<StoredWebhook, 'type' | 'secrets'>): boolean {
  return Boolean(secrets && TRACKERS[type]?.path.test(apiUrlOf(secrets.url)));
}
