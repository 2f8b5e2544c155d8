import { detach, type XmlElement } from '@trisage/text-streams';
import { cveIdsIn } from '../../common/identifiers';
import { asCvssScore } from '../../common/ratings';
import { tablesIn, valueOf } from './tables';

// The whole id: exploits are listed too, under ids that contain a CVE's.
const CVE = /^CVE-\d{4}-\d{4,}$/i;

export function isVulners(script: XmlElement): boolean {
  return script.attribute('id')?.includes('vulners') ?? false;
}

/** Whether the vulners lookup failed, which leaves a port with no CVEs in the report. */
export function lookupFailed(host: XmlElement): boolean {
  return (host.child('ports')?.children ?? [])
    .flatMap((port) => port.childrenNamed('script'))
    .some((script) => isVulners(script) && script.attribute('output')?.startsWith('ERROR'));
}

/** Each CVE that `vulners` lists for a port, with its score. One CVE can come under several products. */
export function vulnersScores(scripts: readonly XmlElement[]): Map<string, number | null> {
  const scores = new Map<string, number | null>();
  for (const [text, written] of scripts.flatMap(entriesOf)) {
    const [id] = text && CVE.test(text) ? cveIdsIn([detach(text)]) : [];
    const score = asCvssScore(written);
    if (id && (score ?? -1) >= (scores.get(id) ?? -1)) scores.set(id, score);
  }
  return scores;
}

/** The first versions wrote only text, with an id and a score to a line. */
function entriesOf(script: XmlElement): (string | null)[][] {
  const entries = tablesIn(script).filter((table) => valueOf(table, 'id') !== null);
  if (entries.length > 0) return entries.map((entry) => [valueOf(entry, 'id'), valueOf(entry, 'cvss')]);
  return (script.attribute('output') ?? '').split('\n').map((line) => line.trim().split(/\s+/, 2));
}
