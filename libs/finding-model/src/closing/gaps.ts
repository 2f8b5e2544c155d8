/** Why a scan that no longer shows a finding does not prove it fixed. A person can overrule a doubt, but not a certainty. */
export const GAPS = {
  credentials: { isDoubt: false, why: 'only a signed-in scan can see it, and the scan was not signed in' },
  incomplete: { isDoubt: false, why: 'the report lists only part of what the scanner found' },
  filter: { isDoubt: false, why: "it is outside what the report's filter or its checks covered" },
  class: { isDoubt: true, why: 'the report does not show that this kind of finding was looked for' },
  likely_filter: { isDoubt: true, why: 'the report seems to be filtered, by rating or to what has a fix' },
  unidentified: {
    isDoubt: true,
    why: 'only a file or folder name that many projects use says what the report is about',
  },
  older_release: {
    isDoubt: true,
    why: 'the report is of an older release than one that showed it, or of no release',
  },
  unknown_line: {
    isDoubt: true,
    why: 'an earlier version of Trisage stored it without its architecture, category or name, so a second scan must miss it',
  },
} as const;

export type Gap = keyof typeof GAPS;
