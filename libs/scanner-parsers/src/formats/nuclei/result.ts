import { asObject, asText, asTexts, type JsonObject } from '@trisage/text-streams';
import { severityOfWord } from '../../common/ratings';
import { label } from '../../common/texts';
import type { Severity } from '../../types';

/** One result, with the fields whose names or shapes changed between versions in one form. */
export interface NucleiResult {
  record: JsonObject;
  info: JsonObject;
  templateId: string;
  protocol: string | null;
  matchedAt: string | null;
  /** Which of the template's matchers or extractors gave it. */
  matcher: string | null;
  extracted: string[];
  tags: string[];
  severity: Severity | null;
}

/** Null for a record that names no template. */
export function readResult(record: JsonObject): NucleiResult | null {
  const field = (name: string): unknown => record[name] ?? record[name.replace('-', '_')];
  // `template` was the id in the first versions, and is now the path of a file named after it.
  const templateId =
    label(field('template-id')) ??
    label(record['templateID']) ??
    label(
      asText(record['template'])
        ?.split(/[\\/]/)
        .at(-1)
        ?.replace(/\.ya?ml$/, ''),
    );
  if (templateId === null) return null;
  const info = asObject(record['info']) ?? record;
  return {
    record,
    info,
    templateId,
    protocol: asText(record['type'])?.toLowerCase() ?? null,
    matchedAt: asText(field('matched-at')) ?? asText(record['matched']),
    matcher: label(field('matcher-name')) ?? label(field('extractor-name')),
    extracted: asTexts(field('extracted-results')),
    tags: listed(info['tags']).map((tag) => tag.toLowerCase()),
    severity: /^unknown$/i.test(asText(info['severity']) ?? '') ? null : severityOfWord(info['severity']),
  };
}

/** Templates give a list as an array, or as text with commas. */
export function listed(value: unknown): string[] {
  return asTexts(value).flatMap((text) => asTexts(text.split(',')));
}
