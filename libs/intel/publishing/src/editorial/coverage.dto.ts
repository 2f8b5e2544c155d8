import type { Day } from '@trisage/cve-model';
import { Coverage } from '@trisage/intel/lookup';
import { Field, Input, NullableField, text } from '@trisage/server/http';
import { day, webUrl } from '../inputs';

export class CoverageBody {
  @Input(text(), { required: true }) title!: string;
  @Input(webUrl, { required: true }) url!: string;
  @Input(day, { description: 'By default, today.' }) published?: Day;
}

export class CveCoverage {
  @Field('text') cve_id!: string;
  @NullableField(Coverage, 'Null once it is removed.') coverage!: Coverage | null;
}
