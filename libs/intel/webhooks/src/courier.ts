import { Injectable } from '@nestjs/common';
import { SecretBox, Sender, signedHeaders } from '@trisage/server/delivery';
import { Platform } from '@trisage/server/platform';
import type { DeliveryAttempt } from './webhook.dto';

export interface Target {
  webhookId: number;
  url: string;
  sealedSecret: Buffer;
}

export interface Delivery extends Target {
  id: string;
  body: string;
  test?: boolean;
}

/** Signs a delivery and sends it once. */
@Injectable()
export class Courier {
  constructor(
    private readonly platform: Platform,
    private readonly secrets: SecretBox,
    private readonly sender: Sender,
  ) {}

  async attempt(delivery: Delivery, stopping?: AbortSignal): Promise<DeliveryAttempt> {
    const { clock, log } = this.platform;
    const { id, webhookId, url, body, test = false } = delivery;
    const now = clock.now();
    const secret = this.secrets.open(delivery.sealedSecret);
    if (!secret)
      log.error({ webhookId }, "A webhook's secret cannot be read. Has TRISAGE_SECRET_KEY changed?");
    const { status, error } = secret
      ? await this.sender.send({ url, body, headers: signedHeaders(delivery, secret, now) }, stopping)
      : { status: null, error: 'secret_unreadable' as const };
    // Never the URL: it often holds a token.
    log.info({ webhookId, deliveryId: id, test, status, error }, 'Webhook attempt');
    return { delivery_id: id, at: now.toISOString(), test, delivered: !error, status_code: status, error };
  }
}
