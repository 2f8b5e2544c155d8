import { Field } from '@trisage/server/http';

export class Notice {
  @Field('text', 'What happened, or what to do next.') message!: string;
}
