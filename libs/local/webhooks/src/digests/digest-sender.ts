import { Injectable } from '@nestjs/common';
import { Estate } from '@trisage/local/estate';
import { sendMail } from '@trisage/server/delivery';
import { Follower, messageOf, nextTimeOf, Platform } from '@trisage/server/platform';
import { LessThanOrEqual } from 'typeorm';
import { ConsoleUrl } from '../console-url';
import { NoticeOutbox } from '../delivery/notice-outbox';
import { shortened } from '../destinations/destination';
import { DESTINATIONS } from '../destinations';
import type { StoredWebhook } from '../entities';
import { isSameTeam } from '../tickets/fix-groups';
import { WebhookStore } from '../webhook-store';
import { type DigestContent, digestMail, digestNotice, readSections, WEEK_MS } from './digest-content';
import { DigestEntity, WEEKDAYS } from './digest.entity';

const POLL_MS = 30_000;
const RETRY_MS = 3_600_000;

export function nextDigestAt({ weekday, hour }: Pick<DigestEntity, 'weekday' | 'hour'>, now: Date): string {
  return nextTimeOf(`0 ${hour} * * ${WEEKDAYS.indexOf(weekday)}`, now).toISOString();
}

/** Why the webhook is no place for the team's digest. Null if it is one. */
export function whyNotForDigest({ name, type, owner }: StoredWebhook, team: string): string | null {
  if (DESTINATIONS[type].kind === 'tickets') return `${name} takes tickets, not digests.`;
  return owner === null || isSameTeam(owner, team) ? null : `${name} is only for ${owner}.`;
}

/** A webhook can be changed after its digest was set up. */
function obstacleIn(webhook: StoredWebhook, team: string): string | null {
  return webhook.enabled ? whyNotForDigest(webhook, team) : 'Its webhook is switched off.';
}

/** Sends each digest when it is due. After a pause it sends one, which covers the whole time. */
@Injectable()
export class DigestSender extends Follower<DigestEntity[]> {
  constructor(
    platform: Platform,
    private readonly estate: Estate,
    private readonly store: WebhookStore,
    private readonly outbox: NoticeOutbox,
    private readonly consoleUrl: ConsoleUrl,
  ) {
    super(platform, { failure: 'A digest could not be sent', everyMs: POLL_MS, lock: 'local-digests' });
  }

  async contentOf(team: string, sentAt: string | null): Promise<DigestContent> {
    const { clock } = this.platform;
    const since = sentAt ?? clock.timestamp(-WEEK_MS);
    const link = `${this.consoleUrl.get()}/fixes?owner=${encodeURIComponent(team)}`;
    return {
      team,
      since,
      link,
      sections: await readSections(this.estate.read({ teams: [team] }), since, clock.now()),
    };
  }

  /** Only one that `isWeekly` moves the schedule. */
  async send(digest: DigestEntity, isWeekly: boolean): Promise<void> {
    const { database, clock } = this.platform;
    const sentAt = clock.timestamp();
    const content = await this.contentOf(digest.team, digest.sentAt);
    const webhook = digest.webhookId === null ? null : await this.store.get(digest.webhookId);
    const obstacle = webhook && obstacleIn(webhook, digest.team);
    const { isSent, error } = webhook
      ? { isSent: obstacle === null, error: obstacle }
      : await this.mail(digest.emails, content);
    const schedule = isSent
      ? { sentAt, nextAt: nextDigestAt(digest, clock.now()) }
      : { nextAt: clock.timestamp(RETRY_MS) };
    await database.transaction(async (sql) => {
      if (webhook && isSent) await this.outbox.add(sql, webhook, digestNotice(content));
      await sql.repository(DigestEntity).update(digest.id, { error, ...(isWeekly && schedule) });
    });
  }

  protected async lag(): Promise<DigestEntity[] | null> {
    const { database, clock } = this.platform;
    const due = await database
      .repository(DigestEntity)
      .findBy({ nextAt: LessThanOrEqual(clock.timestamp()) });
    return due.length > 0 ? due : null;
  }

  protected async apply(due: DigestEntity[], signal: AbortSignal): Promise<void> {
    for (const digest of due) if (!signal.aborted) await this.send(digest, true);
  }

  private async mail(
    to: string[],
    content: DigestContent,
  ): Promise<{ isSent: boolean; error: string | null }> {
    const { smtpUrl, mailFrom } = this.platform.settings;
    if (!smtpUrl) return { isSent: false, error: 'TRISAGE_SMTP_URL is not set.' };
    const from = mailFrom ?? `trisage@${new URL(this.consoleUrl.get()).hostname}`;
    try {
      const { refused } = await sendMail(smtpUrl, { from, to, ...digestMail(content) });
      return {
        isSent: true,
        error: refused.length > 0 ? `The mail server refused ${refused.join(', ')}.` : null,
      };
    } catch (error) {
      return { isSent: false, error: shortened(`The mail was not sent: ${messageOf(error)}`, 300) };
    }
  }
}
