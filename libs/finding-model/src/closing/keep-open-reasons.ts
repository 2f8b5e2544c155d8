/** Why a finding stays open although a scan no longer shows it. Confirming the import closes the overridable ones. */
export const KEEP_OPEN_REASONS = {
  credentials: {
    isOverridable: false,
    why: 'only a signed-in scan can see it, and the scan was not signed in',
  },
  remapped: { isOverridable: false, why: 'its mapping now identifies findings by other columns' },
  incomplete: { isOverridable: false, why: 'the report lists only part of what the scanner found' },
  filter: { isOverridable: false, why: "it is outside what the report's filter or its checks covered" },
  unchecked: { isOverridable: false, why: 'its package is still listed, and could not be checked' },
  class: { isOverridable: true, why: 'the report does not show that this kind of finding was looked for' },
  unlisted: {
    isOverridable: true,
    why: 'its file was not scanned, and may have been either deleted or left out',
  },
  likely_filter: {
    isOverridable: true,
    why: 'the report seems to be filtered, by rating or to what has a fix',
  },
  unidentified: {
    isOverridable: true,
    why: 'only a file or folder name that many projects use says what the report is about',
  },
  older_release: {
    isOverridable: true,
    why: 'the report is of an older release than one that showed it, or of no release',
  },
  unknown_line: {
    isOverridable: true,
    why: 'an earlier version of Trisage stored it without its architecture, category or name, so a second scan must miss it',
  },
  unproven: {
    isOverridable: true,
    why: 'the report may be a page, a search or a narrower scan, and was not imported as complete',
  },
  migrated: {
    isOverridable: true,
    why: 'it was brought over from another tool, which did not keep enough to tell whether this report covers it or lists it in other words',
  },
} as const;

export type KeepOpenReason = keyof typeof KEEP_OPEN_REASONS;
