import { ApiPropertyOptional } from '@nestjs/swagger';
import {
  choice,
  Field,
  flag,
  Input,
  type InputType,
  listOf,
  nameText,
  NullableField,
  text,
} from '@trisage/server/http';
import type { WebhookSettings } from './entities';
import {
  type DeliveryCause,
  EVENTS,
  OTHER_CAUSES,
  WEBHOOK_TYPES,
  type WebhookEvent,
  type WebhookType,
} from './webhook';

const credential: InputType<string> = {
  schema: { type: 'string', maxLength: 2_000 },
  expected: 'up to 2,000 printable ASCII characters',
  read: (value) => (typeof value === 'string' && /^[ -~]{1,2000}$/.test(value) ? value : undefined),
};

const trackerFields: InputType<object> = {
  schema: { type: 'object', additionalProperties: true },
  expected: 'a JSON object of up to 10,000 characters',
  read: (value) =>
    value && typeof value === 'object' && !Array.isArray(value) && JSON.stringify(value).length <= 10_000
      ? value
      : undefined,
};

export class WebhookChanges {
  @Input(text(100)) name?: string;
  @Input(text(2_000), { description: 'https, or http for localhost.' }) url?: string;
  @Input(choice(WEBHOOK_TYPES), { description: '`generic` by default.' }) type?: WebhookType;
  @Input(listOf(choice(EVENTS), 20), {
    description: 'All by default, but a ticket service gets changes of triage only if they are named.',
  })
  events?: WebhookEvent[];
  @Input(flag) enabled?: boolean;
  @Input(nameText(300), { clearable: true, description: "Limits it to this owner's findings." }) owner?:
    string | null;
  @Input(credential, { description: 'Signs generic deliveries. One is made if none is given.' })
  secret?: string;
  @Input(text(300), { clearable: true, description: 'For Jira and ServiceNow.' }) username?: string | null;
  @Input(credential, {
    clearable: true,
    description: "The API token or password; alone, a bearer token or Jira Automation's secret.",
  })
  token?: string | null;
  @Input(text(100), { clearable: true, description: "The Jira project's key." }) project?: string | null;
  @Input(text(100), { clearable: true, description: 'In Jira; Task by default.' }) issueType?: string | null;
  @Input(trackerFields, {
    clearable: true,
    description: "Sent with each new ticket, in the tracker's own form.",
  })
  fields?: object | null;
  @Input(trackerFields, { clearable: true, description: 'Sent when a ticket is closed.' })
  closeFields?: object | null;
}

export class Delivery {
  @Field('integer') id!: number;
  @Field({ oneOf: [...EVENTS, ...OTHER_CAUSES] }) event!: DeliveryCause;
  @Field('text') summary!: string;
  @Field({ oneOf: ['pending', 'delivered', 'failed'] }) status!: 'pending' | 'delivered' | 'failed';
  @Field('integer') attempts!: number;
  @Field('time') createdAt!: string;
  @NullableField('time') attemptedAt!: string | null;
  @NullableField('time') nextAttemptAt!: string | null;
  @NullableField('integer') statusCode!: number | null;
  @NullableField('text') error!: string | null;
  @NullableField('text', 'The key or number of the ticket that it made.') reference!: string | null;
}

export class TestResult extends Delivery {
  @Field('boolean') success!: boolean;
}

export class DeliveryPage {
  @Field('integer') total!: number;
  @Field([Delivery]) deliveries!: Delivery[];
}

export class Webhook implements WebhookSettings {
  @Field('integer') id!: number;
  @Field('text') name!: string;
  @NullableField('text', 'Its path and query are masked. Null if TRISAGE_SECRET_KEY has changed.') url!:
    string | null;
  @Field({ oneOf: WEBHOOK_TYPES }) type!: WebhookType;
  @Field([{ oneOf: EVENTS }]) events!: WebhookEvent[];
  @Field('boolean') enabled!: boolean;
  @NullableField('text') owner!: string | null;
  @NullableField('text') project!: string | null;
  @NullableField('text') issueType!: string | null;
  @NullableField('object') fields!: object | null;
  @NullableField('object') closeFields!: object | null;
  @Field('boolean', 'Whether its URL is an API through which tickets can be followed.') isTracker!: boolean;
  @Field('boolean') hasCredentials!: boolean;
  @Field('time') createdAt!: string;
  @NullableField(Delivery) lastDelivery!: Delivery | null;
  @ApiPropertyOptional({ type: String, description: 'Only when the secret has just been made.' })
  secret?: string;
}

export class WebhookList {
  @Field('integer') total!: number;
  @Field([Webhook]) webhooks!: Webhook[];
}
