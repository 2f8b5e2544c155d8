import { parseCveId } from '@trisage/cve-model';
import { asText } from '@trisage/text-streams';
import { OddRecord, quoted } from './tally';

export function requireCveId(value: unknown): string {
  const text = asText(value);
  const id = text && parseCveId(text);
  if (!id) throw new OddRecord(text ? `${quoted(text)} is not a CVE id` : 'it has no CVE id');
  return id;
}

/** The distinct CWE ids in some texts. Placeholders, such as `NVD-CWE-noinfo`, have no number. */
export function cweIdsIn(texts: string[]): string[] {
  return [
    ...new Set(
      texts
        .join()
        .toUpperCase()
        .match(/\bCWE-[1-9]\d{0,4}\b/g),
    ),
  ];
}
