import type { DayScore } from '@trisage/server/catalog';
import { Field, Input, type InputType, integer, NullableField } from '@trisage/server/http';
import { type Band, BANDS } from '@trisage/tris-scoring';

export const DEFAULT_DAYS = 90;
const MOST_DAYS = 365;

const dayCount: InputType<number> = {
  schema: { type: 'integer', minimum: 1, maximum: MOST_DAYS, default: DEFAULT_DAYS },
  expected: `a whole number from 1 to ${MOST_DAYS}`,
  read(value) {
    const days = integer(1).read(value);
    return days && days <= MOST_DAYS ? days : undefined;
  },
};

export class HistoryQuery {
  @Input(dayCount, { description: 'How many days to cover, today included.' }) days?: number;
}

class HistoryEntry {
  @Field('day') day!: string;
  @Field('integer') tris_baseline!: number;
  @Field({ oneOf: BANDS }) tris_band!: Band;
  @NullableField('number') epss_score!: number | null;
  @Field({ oneOf: [0, 1] }) is_kev!: number;
  @Field('text') tris_version!: string;
  @Field('boolean', 'This is the first entry by a new formula, which moves scores with no new threat.')
  tris_version_changed!: boolean;
}

export class History {
  @Field('text') cve_id!: string;
  @Field('integer') days!: number;
  @Field([HistoryEntry], 'How it ended each day on which it changed, oldest first.') history!: HistoryEntry[];
}

export function toHistoryEntry({
  day,
  score,
  band,
  epss,
  isKev,
  trisVersion,
  trisVersionChanged,
}: DayScore): HistoryEntry {
  return {
    day,
    tris_baseline: score,
    tris_band: band,
    epss_score: epss,
    is_kev: isKev ? 1 : 0,
    tris_version: trisVersion,
    tris_version_changed: trisVersionChanged,
  };
}
