import {
  choice,
  Field,
  Input,
  type InputType,
  integer,
  listOf,
  nameText,
  NullableField,
} from '@trisage/server/http';
import { isEmail } from 'class-validator';
import { type DigestEntity, type Weekday, WEEKDAYS } from './digest.entity';

const email: InputType<string> = {
  schema: { type: 'string', format: 'email' },
  expected: 'a mail address',
  read: (value) =>
    typeof value === 'string' && isEmail(value.trim(), { require_tld: false }) ? value.trim() : undefined,
};

const hour: InputType<number> = {
  schema: { type: 'integer', minimum: 0, maximum: 23 },
  expected: 'a whole number from 0 to 23',
  read: (value) => [integer(0).read(value)].find((number = 24) => number < 24),
};

export class DigestQuery {
  @Input(nameText(300), { required: true, example: 'Web', description: 'An owner of assets.' }) team!: string;
}

export class DigestBody extends DigestQuery {
  @Input(integer(1), { description: 'A chat or generic webhook. Give this or `emails`.' }) webhookId?: number;
  @Input(listOf(email, 50)) emails?: string[];
  @Input(choice(WEEKDAYS), { description: 'Monday by default.' }) weekday?: Weekday;
  @Input(hour, { description: 'In UTC; 7 by default.' }) hour?: number;
}

export class Digest implements DigestEntity {
  @Field('integer') id!: number;
  @Field('text') team!: string;
  @NullableField('integer') webhookId!: number | null;
  @Field(['text']) emails!: string[];
  @Field({ oneOf: WEEKDAYS }) weekday!: Weekday;
  @Field('integer') hour!: number;
  @Field('time') nextAt!: string;
  @NullableField('time', 'When the last weekly one was mailed, or queued for its webhook.') sentAt!:
    string | null;
  @NullableField('text', 'What went wrong the last time.') error!: string | null;
}

export class DigestList {
  @Field('integer') total!: number;
  @Field('boolean', 'Whether a mail server is set.') sendsMail!: boolean;
  @Field([Digest]) digests!: Digest[];
}

export class DigestPreview {
  @Field('text') subject!: string;
  @Field('text') text!: string;
}
