/** The warnings of a report whose silence does not show that all is well. */
export const SHORTFALLS = {
  page: 'The report is only a part of a longer list',
  changes: 'The report holds only changes or single items',
  filtered: 'The report is a filtered list',
  failed: 'The scanner failed, in whole or in part',
  empty: 'The scanner had nothing to look at',
} as const;

export type Shortfall = keyof typeof SHORTFALLS;
