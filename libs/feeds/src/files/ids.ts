import { distinct } from '@trisage/collections';
import { parseCveId } from '@trisage/cve-model';
import { asText, quoted } from '@trisage/text-streams';
import { InvalidRecord } from './tally';

export function requireCveId(value: unknown): string {
  const text = asText(value);
  const id = text && parseCveId(text);
  if (!id) throw new InvalidRecord(text ? `${quoted(text)} is not a CVE id` : 'it has no CVE id');
  return id;
}

/** The distinct CWE ids in some texts. Placeholders, such as `NVD-CWE-noinfo`, have no number. */
export function cweIdsIn(texts: string[]): string[] {
  const text = texts.join().toUpperCase();
  return distinct(text.match(/\bCWE-[1-9]\d{0,4}\b/g) ?? []);
}

export function requireTechniqueId(text: string | null): string {
  const id = /^(T\d{4}(?:\.\d{3})?)\.?$/.exec(text?.toUpperCase() ?? '')?.[1];
  if (!id) throw new InvalidRecord(`${quoted(text)} is not an ATT&CK technique id`);
  return id;
}
