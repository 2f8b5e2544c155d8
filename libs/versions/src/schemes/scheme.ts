export interface Scheme {
  /**
   * Text that sorts, by code unit, as the version does. Comparing keys is a total order even for
   * malformed versions, which the package managers' own pairwise comparisons do not all give.
   */
  sortKey(version: string): string;
  /** Whether a version may start with an epoch, as `1:2.3-4` does. */
  hasEpoch?: boolean;
  /** Whether this version may not sort where its author meant, so that a downgrade could pass for a fix. */
  mayMisorder?(version: string): boolean;
}
