import { ruleOfTitle } from '@trisage/finding-model';
import type { ScannerFinding } from '@trisage/scanner-parsers';
import { asObjects, asText, type JsonObject } from '@trisage/text-streams';
import { readItem, type ReadItem } from '../read-item';
import type { SourceFinding } from '../source';

/** A finding as its scanner's report gives it, as far as DefectDojo kept that. */
export type Identified = ReadItem & Pick<SourceFinding, 'isLocationPartial' | 'likelyAsset'>;

/** A text says why DefectDojo's item is no finding that a scan would recognise. */
export type Identify = (
  item: JsonObject,
  endpoint: JsonObject,
) => Promise<Identified | Identified[] | string>;

/** Reads an item as the generic format, whose fields are DefectDojo's own. The description is left out, since it may quote a secret. */
export function readGeneric(item: JsonObject, fields: JsonObject): Promise<ReadItem> {
  const { title, severity, cwe, cvssv3, cvssv3_score, cvssv4, cvssv4_score, mitigation } = item;
  const usual = { title, severity, cwe, cvssv3, cvssv3_score, cvssv4, cvssv4_score, mitigation };
  return readItem('generic', { findings: [{ ...usual, vulnerability_ids: idsOf(item), ...fields }] });
}

export function amended<Read extends ReadItem>(read: Read, changes: Partial<ScannerFinding>): Read {
  return { ...read, finding: read.finding && { ...read.finding, ...changes } };
}

/** For a scanner whose id for the check DefectDojo does not keep. */
export function byTitle<Read extends ReadItem>(read: Read): Read {
  return amended(read, { rule: ruleOfTitle(read.finding?.title ?? '') });
}

/** With no columns and no message, its shape would differ from that of the scanner's hit. */
export function withoutShape<Read extends ReadItem>(read: Read): Read {
  if (!read.finding?.hit) return read;
  const { shape, ...hit } = read.finding.hit;
  return amended(read, { hit });
}

export function idsOf(item: JsonObject): string[] {
  return asObjects(item['vulnerability_ids']).flatMap((one) => asText(one['vulnerability_id']) ?? []);
}

/** A line of the description, such as `**Type:** npm`. */
export function stated(item: JsonObject, name: string): string | null {
  return found(item['description'], new RegExp(`^[-* \\t]*${name}\\**:\\**(.*)$`, 'm'));
}

/** What the pattern's first group matches. */
export function found(text: unknown, pattern: RegExp): string | null {
  return asText(pattern.exec(asText(text) ?? '')?.[1]);
}

export function foundAll(text: unknown, pattern: RegExp): string[][] {
  return [...(asText(text) ?? '').matchAll(pattern)].map((match) => match.slice(1));
}

export function xmlText(value: unknown): string {
  return (asText(value) ?? '')
    .replace(/\p{Cc}/gu, ' ')
    .replace(/[<>&"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
}
