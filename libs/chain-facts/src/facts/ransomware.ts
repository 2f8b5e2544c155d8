import { distinct } from '@trisage/collections';
import type { KevEntry } from '@trisage/cve-model';

/** Who reports that ransomware uses a CVE. Empty means that nobody does, which is not a denial. */
export function ransomwareSources(
  kev: KevEntry | null,
  uses: readonly { ransomware: boolean; sources: readonly string[] }[],
): string[] {
  const reported = uses.flatMap(({ ransomware, sources }) => (ransomware ? sources : []));
  return distinct(kev?.ransomware ? ['kev', ...reported] : reported);
}
