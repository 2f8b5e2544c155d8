import { Cve } from '@trisage/intel/lookup';
import { BandCounts, Field } from '@trisage/server/http';

class RankedCve extends Cve {
  @Field('integer', 'From 1.') rank!: number;
}

export class Board {
  @Field('day') board_date!: string;
  @Field('integer', 'Rejected CVEs are left out.') total!: number;
  @Field(BandCounts) bands!: BandCounts;
  @Field('boolean', "EPSS has a new model since the last day's board, which moves scores with no new threat.")
  epss_model_changed!: boolean;
  @Field('text') tris_version!: string;
  @Field(
    'boolean',
    "TRIS has a new formula since the last day's board, which moves scores with no new threat.",
  )
  tris_version_changed!: boolean;
  @Field([RankedCve], 'The whole ACT band, highest score first.') act!: RankedCve[];
}
