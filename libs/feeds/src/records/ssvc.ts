import { maxBy } from '@trisage/collections';
import type { Ssvc } from '@trisage/cve-model';
import { asInstant, asObjects, asText, type JsonObject } from '@trisage/text-streams';

/** The latest of the assessments, each an object with `options` and a `timestamp`. */
export function latestSsvc(assessments: unknown[]): Ssvc | null {
  const all = asObjects(assessments).flatMap((assessment) => toSsvc(assessment) ?? []);
  return maxBy(all, ({ assessedOn }) => assessedOn ?? '') ?? null;
}

function toSsvc({ options, timestamp }: JsonObject): Ssvc | null {
  // CVE JSON 5 has "Technical Impact" where NVD has "technicalImpact", and values come in either case.
  const values = new Map<string, string | undefined>();
  for (const option of asObjects(options)) {
    for (const name in option)
      values.set(name.replace(' ', '').toLowerCase(), asText(option[name])?.toLowerCase());
  }
  const exploitation = oneOf(values.get('exploitation'), ['none', 'poc', 'active']);
  const automatable = oneOf(values.get('automatable'), ['yes', 'no']);
  const technicalImpact = oneOf(values.get('technicalimpact'), ['partial', 'total']);
  if (!exploitation && !automatable && !technicalImpact) return null;
  return {
    exploitation,
    automatable: automatable && automatable === 'yes',
    technicalImpact,
    assessedOn: asInstant(timestamp)?.slice(0, 10) ?? null,
  };
}

function oneOf<const T extends string>(value: string | undefined, allowed: T[]): T | null {
  return allowed.find((candidate) => candidate === value) ?? null;
}
