import type { Day } from '@trisage/cve-model';
import { TIER_TABLE } from '@trisage/intel/access';
import { Cve } from '@trisage/intel/lookup';
import { Field, flag, Input, integer, NullableField, text } from '@trisage/server/http';
import { day, probability } from '../inputs';

export class CveListQuery {
  @Input(flag, { description: 'Keeps only the CVEs in KEV.' }) kev?: boolean;
  @Input(probability, { description: 'EPSS at or above. Orders highest first, unless since is sent.' })
  min_epss?: number;
  @Input(day, { description: 'Changed on or after, rejected CVEs included. Orders oldest change first.' })
  since?: Day;
  @Input(integer(1, TIER_TABLE.enterprise.pageSize), {
    description: "By default and at most the tier's page size. A page is cut to the records left today.",
  })
  limit?: number;
  @Input(text(200), { description: "The last page's next_cursor. Send the same filters with it." })
  cursor?: string;
}

export class CveList {
  @Field('integer', 'Of the rows in this page.') count!: number;
  @NullableField('text', 'Null on the last page.') next_cursor!: string | null;
  @Field([Cve]) results!: Cve[];
}
