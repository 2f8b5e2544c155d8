import { Field } from '@trisage/server/http';

export class Updated {
  @Field('integer') updated!: number;
}

export class SeverityCounts {
  @Field('integer') critical!: number;
  @Field('integer') high!: number;
  @Field('integer') medium!: number;
  @Field('integer') low!: number;
  @Field('integer') info!: number;
}
