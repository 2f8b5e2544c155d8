import {
  choice,
  Field,
  Input,
  integer,
  listOf,
  nameText,
  NullableField,
  PageQuery,
} from '@trisage/server/http';
import { type Band, BANDS } from '@trisage/tris-scoring';
import { WEBHOOK_TYPES, type WebhookType } from '../webhook';

export const TICKET_STATES = [
  'pending',
  'open',
  'closed',
  'closed_still_detected',
  'missing',
  'untracked',
] as const;
export type TicketState = (typeof TICKET_STATES)[number];
export const USUAL_CAP = 20;

export class TicketRequest {
  @Input(integer(1), { required: true, description: 'The id of a tracker.' }) webhookId!: number;
  @Input(listOf(integer(1), 100_000, 1), {
    required: true,
    description: 'Those that are not open are left out.',
  })
  findingIds!: number[];
}

export class TicketsQuery extends PageQuery {
  @Input(choice(TICKET_STATES)) state?: TicketState;
  @Input(nameText(300)) team?: string;
  @Input(integer(1)) webhookId?: number;
  @Input(integer(1)) findingId?: number;
}

export class Ticket {
  @Field('integer') id!: number;
  @Field('integer') webhookId!: number;
  @Field('text', "The webhook's name.") tracker!: string;
  @NullableField('text', 'Null until the tracker has given one.') key!: string | null;
  @NullableField('text') url!: string | null;
  @NullableField('text', 'Null for a ticket from before tickets were followed.') title!: string | null;
  @NullableField('text', "The owner of its findings' assets.") team!: string | null;
  @Field({ oneOf: TICKET_STATES }, 'In the tracker, as last seen.') state!: TicketState;
  @NullableField('time') dueAt!: string | null;
  @Field(['integer']) findingIds!: number[];
  @Field('integer') openFindings!: number;
  @NullableField('time') createdAt!: string | null;
  @NullableField('time', 'When the tracker last told its state.') checkedAt!: string | null;
  @NullableField('text', 'Why the last call to the tracker failed.') error!: string | null;
  @NullableField('time') nextAttemptAt!: string | null;
}

export class TicketPage {
  @Field('integer') total!: number;
  @Field([Ticket]) tickets!: Ticket[];
}

export class RequestedTickets extends TicketPage {
  @Field('integer', 'How many are new. The others existed already.') created!: number;
}

export class TrackerChoice {
  @Field('integer', 'To send as `webhookId`.') id!: number;
  @Field('text') name!: string;
  @Field({ oneOf: WEBHOOK_TYPES }) type!: WebhookType;
  @NullableField('text', 'Null if every team may use it.') owner!: string | null;
}

export class TrackerList {
  @Field('integer') total!: number;
  @Field([TrackerChoice]) trackers!: TrackerChoice[];
}

export class TicketRuleBody {
  @Input(integer(1), { required: true }) webhookId!: number;
  @Input(nameText(300), { description: 'Without it, every team that has no rule of its own.' }) team?: string;
  @Input(choice(BANDS), { required: true, description: 'The lowest band that gets tickets.' }) band!: Band;
  @Input(integer(1), {
    description: `The most tickets with open findings that a team has at once. ${USUAL_CAP} by default.`,
  })
  cap?: number;
}

export class TicketRule {
  @Field('integer') id!: number;
  @Field('integer') webhookId!: number;
  @NullableField('text') team!: string | null;
  @Field({ oneOf: BANDS }) band!: Band;
  @Field('integer') cap!: number;
}

export class TicketRuleList {
  @Field('integer') total!: number;
  @Field([TicketRule]) rules!: TicketRule[];
}

class PreviewedTicket {
  @Field('text') title!: string;
  @NullableField('text') team!: string | null;
  @Field('integer') findings!: number;
}

export class TicketRulePreview {
  @Field('integer', 'How many tickets the rule would make now.') total!: number;
  @Field('integer', 'How many more wait because of the cap.') heldBack!: number;
  @Field([PreviewedTicket], 'The worst 50.') tickets!: PreviewedTicket[];
}
