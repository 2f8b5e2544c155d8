import { SEND_ERRORS } from '@trisage/server/delivery';
import { Field, Input, type InputType, NullableField, text } from '@trisage/server/http';
import { ApiProperty } from '@nestjs/swagger';

const LONGEST_SECRET = 500;
const ATTEMPT_ERRORS = [...SEND_ERRORS, 'secret_unreadable'] as const;

/** Not trimmed, as other texts are: the receiver will use it exactly as it was sent. */
const secretText: InputType<string> = {
  schema: { type: 'string', maxLength: LONGEST_SECRET },
  expected: `a text of 1 to ${LONGEST_SECRET} characters`,
  read: (value) =>
    typeof value === 'string' && value.trim() && value.length <= LONGEST_SECRET ? value : undefined,
};

export class NewWebhook {
  @Input(text(2000), { required: true, description: 'https, on a public host name.' })
  url!: string;

  @Input(secretText, { description: 'The signing key. Without one, the service makes one.' })
  secret?: string;
}

export class DeliveryAttempt {
  @Field('text', 'As sent in x-intel-delivery.') delivery_id!: string;
  @Field('time') at!: string;
  @Field('boolean') test!: boolean;
  @Field('boolean', 'Whether the receiver answered 2xx.') delivered!: boolean;
  @NullableField('integer', "The receiver's HTTP status.") status_code!: number | null;
  @NullableField({ oneOf: ATTEMPT_ERRORS }) error!: (typeof ATTEMPT_ERRORS)[number] | null;
}

export class Webhook {
  @Field('integer') id!: number;
  @Field('text', "Empty if the server's secret key has changed.") url!: string;
  @Field({ oneOf: ['active', 'disabled'] }) status!: 'active' | 'disabled';
  @Field('integer', 'Days since the last success on which every attempt failed.') failed_days!: number;
  @NullableField(DeliveryAttempt) last_delivery!: DeliveryAttempt | null;
  @Field('time') created_at!: string;
}

export class CreatedWebhook extends Webhook {
  @ApiProperty({
    type: 'string',
    required: false,
    description: 'Only if the service made it. Never shown again.',
  })
  secret?: string;
}

export class WebhookList {
  @Field([Webhook]) webhooks!: Webhook[];
}

export class DeletedWebhook {
  @Field('integer') id!: number;
  @Field('boolean') deleted!: boolean;
}
