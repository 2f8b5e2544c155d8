import type { Estate } from '@trisage/local/estate';
import { SYSTEM } from '@trisage/local/identity';

/** Tells which of the CVEs an owner has findings of. With no owner, all count. */
export async function ownedCves(
  estate: Estate,
  owner: string | null,
  ids: readonly string[],
): Promise<(id: string) => boolean> {
  if (owner === null || ids.length === 0) return () => true;
  const found = await estate.read(SYSTEM.scope).cves.findingsOf(ids, { owner });
  const owned = new Set(found.map(({ cveId }) => cveId));
  return (id) => owned.has(id);
}
