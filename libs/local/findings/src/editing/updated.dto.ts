import { Field } from '@trisage/server/http';

export class Updated {
  @Field('integer') updated!: number;
}
