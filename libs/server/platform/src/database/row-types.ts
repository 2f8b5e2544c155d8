import { type CustomTypesConfig, types } from 'pg';

const parseTime = types.getTypeParser(types.builtins.TIMESTAMPTZ) as (text: string) => Date;

/** Rows come back in the shapes that the code uses: numbers, days as text, and times as ISO text. */
const PARSERS = new Map<number, (text: string) => unknown>([
  [types.builtins.INT8, Number],
  [types.builtins.DATE, String],
  [types.builtins.TIMESTAMPTZ, (text) => parseTime(text).toISOString()],
]);
export const TYPES = {
  getTypeParser: (id: number): unknown => PARSERS.get(id) ?? types.getTypeParser(id),
} as CustomTypesConfig;
