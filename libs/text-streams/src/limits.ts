import { InputTooLargeError } from './input-error';

/** How deep JSON values and XML elements may nest. */
export const MAX_NESTING = 256;

/** The longest value, line or row, in characters. Far above real data, and below V8's limit on a string. */
export const MAX_VALUE_CHARS = 2 ** 28;

/** How deep a request's JSON body may nest. */
export const MAX_BODY_NESTING = 32;

/** A file may repeat one more id for every so many of its characters. Writing an id out takes more than that. */
export const CHARS_PER_REPEATED_ID = 4;

/** How much one file or request may hold. The table in docs/limits.md is tested against this. */
export const LIMITS = {
  assets: { most: 100_000, of: 'assets in one file' },
  findings: { most: 2_000_000, of: 'findings in one report' },
  assetFindings: { most: 200_000, of: 'findings on one asset' },
  components: { most: 2_000_000, of: 'components in one file' },
  assetComponents: { most: 100_000, of: 'different components on one asset' },
  sbomEntries: { most: 500_000, of: 'packages in one SPDX document, repeats included' },
  assetNames: { most: 1_000, of: 'names and addresses for one asset' },
  assetTags: { most: 1_000, of: 'tags for one asset' },
  findingIds: { most: 10_000, of: 'ids for one finding' },
  assetIds: { most: 1_000_000, of: 'ids in the findings of one asset' },
  repeatedIds: { most: 250_000, of: "repeated ids and names beyond what the file's size allows" },
  rivalRules: { most: 1_000, of: 'different rules or texts for one flaw in one place' },
  rules: { most: 250_000, of: 'different rules in one report' },
  ruleChars: { most: 200_000_000, of: "characters in the texts of one report's rules" },
  columns: { most: 1_000, of: 'columns in a CSV file' },
  vexClaims: { most: 2_000_000, of: 'combinations of an id, a product and a subcomponent in one VEX file' },
  vexComparisons: { most: 10_000_000, of: 'comparisons of VEX products with findings' },
  bodyKeys: { most: 1_000, of: "keys in one object of a request's body" },
  bodyValues: { most: 200_000, of: "values in a request's body" },
};

export function checkLimit(limit: keyof typeof LIMITS, count: number, place: string | null = null): void {
  const { most, of } = LIMITS[limit];
  if (count > most)
    throw new InputTooLargeError(`it is over the limit of ${most.toLocaleString('en')} ${of}`, place);
}
