import { frameworkId } from '@trisage/local/metrics';
import { choice, Field, Input, type InputType, instant, nameText, text } from '@trisage/server/http';
import { invalid } from '@trisage/server/platform';
import { asObject } from '@trisage/text-streams';
import { BANDS } from '@trisage/tris-scoring';
import { REPORT_KINDS, REPORT_TYPES, type ReportType } from './report-types';
import type { ReportFilters } from './reports';

const FILTERS: { [Name in keyof ReportFilters]-?: InputType<NonNullable<ReportFilters[Name]>> } = {
  companyName: text(200),
  framework: frameworkId,
  owner: nameText(),
  tag: nameText(),
  band: choice(BANDS),
  from: instant('start'),
  to: instant('end'),
};
const NAMES = Object.keys(FILTERS).join(', ');

const reportFilters: InputType<ReportFilters> = {
  schema: {
    type: 'object',
    properties: Object.fromEntries(Object.entries(FILTERS).map(([name, { schema }]) => [name, schema])),
  },
  expected: `an object with any of ${NAMES}`,
  read(value) {
    const given = asObject(value);
    if (!given) return undefined;
    const sent = Object.entries(given).filter(([, filter]) => filter !== null && filter !== '');
    return Object.fromEntries(sent.map(([name, filter]) => [name, readFilter(name, filter)]));
  },
};

function readFilter(name: string, given: unknown): string {
  const field = `filters.${name}`;
  // Ignoring a misspelt filter would hand one team the findings of all.
  if (!Object.hasOwn(FILTERS, name))
    throw invalid(field, `${field} is not a known filter. They are ${NAMES}.`);
  const { read, expected } = FILTERS[name as keyof ReportFilters];
  const value = read(given);
  if (value === undefined) throw invalid(field, `${field} must be ${expected}.`);
  return value;
}

export class ReportBody {
  @Input(choice(REPORT_TYPES), { required: true }) type!: ReportType;
  @Input(reportFilters, {
    description:
      'companyName heads the report, and framework chooses the controls of patch-compliance. The others narrow it.',
  })
  filters?: ReportFilters;
}

class ReportTypeInfo {
  @Field({ oneOf: REPORT_TYPES }) id!: ReportType;
  @Field('text') name!: string;
  @Field('text') audience!: string;
  @Field('text') description!: string;
  @Field([{ oneOf: ['html', 'pdf'] }]) formats!: string[];
  @Field({ oneOf: ['paid', 'pro'] }, 'What it needs where licences are enforced.') licence!: string;
}

export class ReportTypeList {
  @Field('integer') total!: number;
  @Field([ReportTypeInfo]) types!: ReportTypeInfo[];
}

export const REPORT_TYPE_LIST: ReportTypeList = {
  total: REPORT_TYPES.length,
  types: REPORT_TYPES.map((id) => {
    const { usualDays, ...kind } = REPORT_KINDS[id];
    return { id, ...kind, formats: ['html', 'pdf'] };
  }),
};
