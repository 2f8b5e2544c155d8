import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { certificateProblem } from '@trisage/http-client';
import { Links } from '@trisage/intel/access';
import { sendMail } from '@trisage/server/delivery';
import { Platform } from '@trisage/server/platform';

export interface Email {
  subject: string;
  /** Comes before the link. */
  text: string;
  path: string;
}

/** Gets a link to a mailbox: by SMTP, or else through the operator's log. */
@Injectable()
export class Mailer implements OnApplicationShutdown {
  private readonly sending = new Set<Promise<void>>();

  constructor(
    private readonly platform: Platform,
    private readonly links: Links,
  ) {}

  async onApplicationShutdown(): Promise<void> {
    await Promise.all(this.sending);
  }

  /** It does not wait, since the time taken or a failure would tell which addresses exist. */
  send(to: string, { subject, text, path }: Email, token: string): void {
    const { settings, log } = this.platform;
    const link = `${this.links.base()}${path}?token=${token}`;
    if (!settings.smtpUrl) {
      log.warn({ to, subject, link }, 'TRISAGE_SMTP_URL is not set, so pass this link on yourself');
      return;
    }
    const body = `${text}\n\n${link}\n\nIf you did not ask for this, do not open the link.\n`;
    const sent: Promise<void> = this.deliver(settings.smtpUrl, to, subject, body)
      .catch((err: unknown) =>
        log.error({ err, to, reason: certificateProblem(err) ?? undefined }, 'A message could not be sent'),
      )
      .finally(() => this.sending.delete(sent));
    this.sending.add(sent);
  }

  private async deliver(url: string, address: string, subject: string, text: string): Promise<void> {
    const from = this.platform.settings.mailFrom ?? `trisage@${new URL(this.links.base()).hostname}`;
    await sendMail(url, { from, to: [address], subject, text });
  }
}
