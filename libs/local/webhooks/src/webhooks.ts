import { Injectable } from '@nestjs/common';
import { distinct } from '@trisage/collections';
import { AuditLog, type Caller } from '@trisage/local/identity';
import { AddressGuard } from '@trisage/server/delivery';
import { invalid, Platform } from '@trisage/server/platform';
import { makeSecret } from '@trisage/webhook-signing';
import { IsNull, Not } from 'typeorm';
import { DeliveryLog } from './delivery/delivery-log';
import { DESTINATIONS } from './destinations';
import { isJiraRestUrl } from './destinations/tickets';
import { LocalWebhookEntity, type StoredWebhook, type WebhookSettings } from './entities';
import { Subscriptions } from './events/subscriptions';
import { TicketEntity } from './tickets/entities';
import { isTracker } from './tickets/trackers';
import { EVENTS, type WebhookEvent, type WebhookSecrets } from './webhook';
import { WebhookStore } from './webhook-store';
import type { Webhook, WebhookChanges } from './webhook.dto';

const SECRET_FIELDS = ['url', 'secret', 'username', 'token'] as const;
const MASK = '/***';
const DEFAULTS = {
  type: 'generic',
  events: [...EVENTS],
  enabled: true,
  owner: null,
  project: null,
  issueType: null,
  fields: null,
  closeFields: null,
} satisfies Omit<WebhookSettings, 'name'>;
/** A ticket service gets any other event only if it is asked for. */
const TICKET_EVENTS: WebhookEvent[] = [
  'cve.new_critical',
  'finding.entered_act',
  'sla.breached',
  'cve.possibly_affected',
];

/** Making, changing and deleting webhooks. */
@Injectable()
export class Webhooks {
  constructor(
    private readonly platform: Platform,
    private readonly store: WebhookStore,
    private readonly guard: AddressGuard,
    private readonly subscriptions: Subscriptions,
    private readonly log: DeliveryLog,
    private readonly audit: AuditLog,
  ) {}

  async list(): Promise<Webhook[]> {
    return Promise.all((await this.store.all()).map((webhook) => this.viewOf(webhook)));
  }

  create(caller: Caller, given: WebhookChanges): Promise<Webhook> {
    return this.subscriptions.whileLocked(() => this.saveAndShow(caller, null, given));
  }

  update(caller: Caller, id: number, changes: WebhookChanges): Promise<Webhook> {
    return this.subscriptions.whileLocked(async () =>
      this.saveAndShow(caller, await this.store.get(id), changes),
    );
  }

  delete(caller: Caller, id: number): Promise<Webhook> {
    return this.subscriptions.whileLocked(async () => {
      const webhook = await this.store.get(id);
      await this.platform.database.transaction(async (sql) => {
        await sql.repository(LocalWebhookEntity).delete(id);
        await this.audit.record(
          caller,
          { action: 'webhook.delete', subject: webhook.name, before: masked(webhook) },
          sql,
        );
      });
      return this.viewOf(webhook);
    });
  }

  /** A webhook that starts to sign gets a new secret, which only this answer holds. */
  private async saveAndShow(
    caller: Caller,
    held: StoredWebhook | null,
    changes: WebhookChanges,
  ): Promise<Webhook> {
    const signs = (changes.type ?? held?.type ?? DEFAULTS.type) === 'generic';
    const signed = held?.type === 'generic' && Boolean(held.secrets);
    const made = signs && !signed && !changes.secret ? makeSecret() : undefined;
    const saved = await this.save(caller, held, { ...changes, secret: changes.secret ?? made });
    return { ...(await this.viewOf(saved)), secret: made };
  }

  private async save(
    caller: Caller,
    held: StoredWebhook | null,
    changes: WebhookChanges,
  ): Promise<StoredWebhook> {
    const { url, secret, username, token, ...given } = changes;
    const secrets = await this.secretsFrom(held, { url, secret, username, token });
    const sent = Object.entries(given).filter(([, value]) => value !== undefined);
    const settings: WebhookSettings = {
      name: new URL(secrets.url).host,
      ...DEFAULTS,
      ...(DESTINATIONS[given.type ?? DEFAULTS.type].kind === 'tickets' && { events: TICKET_EVENTS }),
      ...held,
      ...Object.fromEntries(sent),
    };
    settings.events = distinct(settings.events);
    if (settings.type === 'jira' && isJiraRestUrl(secrets.url) && !settings.project)
      throw invalid(
        'project',
        "Jira's REST API needs project, the key of the project that gets the tickets.",
      );
    if (settings.type === 'github' && !isTracker({ type: settings.type, secrets }))
      throw invalid('url', 'url must look like https://api.github.com/repos/OWNER/REPOSITORY/issues.');

    const starts = await this.subscriptions.startingPositions();
    return this.platform.database.transaction(async (sql) => {
      const saved = await this.store.save(sql, settings, secrets);
      await this.subscriptions.subscribe(sql, saved, starts);
      // The change may be the cure for those that fail.
      await sql
        .repository(TicketEntity)
        .update({ webhookId: saved.id, error: Not(IsNull()) }, { dueAt: this.platform.clock.timestamp() });
      const action = held ? 'webhook.update' : 'webhook.create';
      // Masked, a new channel or token would look like no change at all.
      const secretsChanged = SECRET_FIELDS.filter(
        (name) => secrets[name] !== (held?.secrets?.[name] ?? null),
      );
      const after = { ...masked(saved), secretsChanged };
      await this.audit.record(
        caller,
        { action, subject: saved.name, before: held && masked(held), after },
        sql,
      );
      return saved;
    });
  }

  private async secretsFrom(
    held: StoredWebhook | null,
    given: Partial<WebhookSecrets>,
  ): Promise<WebhookSecrets> {
    const before = held?.secrets;
    // What was read back is masked, and may be sent again unchanged.
    const typed = given.url === maskUrl(before?.url) ? undefined : given.url;
    if (typed?.includes(MASK))
      throw invalid('url', `url must be typed in full, since ${MASK} only hides the rest of it.`);
    const url = typed ? await this.guard.validate('url', typed) : before?.url;
    if (!url) throw invalid('url', 'url is required, and must be a whole URL, starting with https://.');
    // Credentials never follow a webhook to another host.
    const kept = before && new URL(before.url).origin === new URL(url).origin ? before : null;
    const {
      secret = before?.secret ?? makeSecret(),
      username = kept?.username ?? null,
      token = kept?.token ?? null,
    } = given;
    if (username && !token) throw invalid('token', 'username needs a token or password to go with it.');
    return { url, secret, username, token };
  }

  private async viewOf(webhook: StoredWebhook): Promise<Webhook> {
    const [lastDelivery = null] = (await this.log.page(webhook.id, { limit: 1 })).deliveries;
    return { ...masked(webhook), lastDelivery };
  }
}

function masked({ secrets, ...settings }: StoredWebhook): Omit<Webhook, 'lastDelivery'> {
  return {
    ...settings,
    url: maskUrl(secrets?.url),
    isTracker: isTracker({ type: settings.type, secrets }),
    hasCredentials: Boolean(secrets?.token),
  };
}

function maskUrl(url: string | undefined): string | null {
  return url ? `${new URL(url).origin}${MASK}` : null;
}
