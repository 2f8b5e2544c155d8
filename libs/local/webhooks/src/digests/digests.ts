import { Injectable } from '@nestjs/common';
import { distinct } from '@trisage/collections';
import { Estate } from '@trisage/local/estate';
import { AuditLog, type Caller } from '@trisage/local/identity';
import { invalid, notFound, Platform } from '@trisage/server/platform';
import { WebhookStore } from '../webhook-store';
import { digestMail } from './digest-content';
import { DigestSender, nextDigestAt, whyNotForDigest } from './digest-sender';
import type { Digest, DigestBody, DigestList, DigestPreview } from './digest.dto';
import { DigestEntity } from './digest.entity';

/** Setting up the teams' weekly digests. */
@Injectable()
export class Digests {
  constructor(
    private readonly platform: Platform,
    private readonly estate: Estate,
    private readonly store: WebhookStore,
    private readonly sender: DigestSender,
    private readonly audit: AuditLog,
  ) {}

  async list(): Promise<DigestList> {
    const database = await this.sender.whenCurrent();
    const digests = await database.repository(DigestEntity).find({ order: { id: 'ASC' } });
    return { total: digests.length, sendsMail: this.platform.settings.smtpUrl !== null, digests };
  }

  async preview(team: string): Promise<DigestPreview> {
    return digestMail(await this.sender.contentOf(await this.knownTeam(team), null));
  }

  /** With an id, it replaces that digest's settings. */
  async save(caller: Caller, given: DigestBody, id?: number): Promise<Digest> {
    const { database, clock } = this.platform;
    const before = id === undefined ? null : await this.get(id);
    const { webhookId = null, emails = [], weekday = 'monday', hour = 7 } = given;
    const settings = {
      team: await this.knownTeam(given.team),
      webhookId,
      emails: distinct(emails),
      weekday,
      hour,
    };
    await this.checkRecipient(settings);
    return database.transaction(async (sql) => {
      const row = {
        sentAt: null,
        ...before,
        ...settings,
        error: null,
        nextAt: nextDigestAt(settings, clock.now()),
      };
      const saved = await sql.repository(DigestEntity).save(row);
      const action = before ? 'digest.update' : 'digest.create';
      await this.audit.record(caller, { action, subject: settings.team, before, after: settings }, sql);
      return saved;
    });
  }

  async sendNow(id: number): Promise<Digest> {
    await this.sender.send(await this.get(id), false);
    return this.get(id);
  }

  async delete(caller: Caller, id: number): Promise<Digest> {
    const before = await this.get(id);
    await this.platform.database.transaction(async (sql) => {
      await sql.repository(DigestEntity).delete(id);
      await this.audit.record(caller, { action: 'digest.delete', subject: before.team, before }, sql);
    });
    return before;
  }

  private async get(id: number): Promise<DigestEntity> {
    const digest = await this.platform.database.repository(DigestEntity).findOneBy({ id });
    if (!digest) throw notFound(`There is no digest ${id}.`);
    return digest;
  }

  /** A misspelt team would get a digest of zeros every week. */
  private async knownTeam(team: string): Promise<string> {
    const [owner] = (await this.estate.read({ teams: [team] }).findings.names()).owners;
    if (!owner) throw invalid('team', `No asset has the owner "${team}".`);
    return owner;
  }

  private async checkRecipient({
    team,
    webhookId,
    emails,
  }: Pick<Digest, 'team' | 'webhookId' | 'emails'>): Promise<void> {
    if ((webhookId === null) === (emails.length === 0))
      throw invalid('emails', 'A digest needs either emails or webhookId.');
    if (webhookId === null) {
      if (!this.platform.settings.smtpUrl)
        throw invalid('emails', 'Mail needs a mail server. Set TRISAGE_SMTP_URL.');
      return;
    }
    const why = whyNotForDigest(await this.store.get(webhookId), team);
    if (why) throw invalid('webhookId', why);
  }
}
