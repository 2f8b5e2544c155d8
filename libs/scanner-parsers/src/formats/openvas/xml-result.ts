import { asNumber, type XmlElement } from '@trisage/text-streams';
import type { OpenVasResult } from './result';

export function readResult(element: XmlElement): OpenVasResult {
  const nvt = element.child('nvt');
  const tags = tagsOf(nvt?.textOf('tags') ?? '');
  const references = (type: string): string[] =>
    (nvt?.child('refs')?.children ?? [])
      .filter((ref) => ref.attribute('type')?.toLowerCase() === type)
      .flatMap((ref) => ref.attribute('id') ?? []);
  const detected = element.child('detection')?.child('result')?.child('details')?.children;
  return {
    line: element.line,
    address: element.textOf('host') ?? element.child('host')?.textOf('ip') ?? null,
    hostname: element.child('host')?.textOf('hostname') ?? null,
    port: element.textOf('port'),
    oid: nvt?.attribute('oid') ?? null,
    name: nvt?.textOf('name') ?? element.textOf('name'),
    family: nvt?.textOf('family') ?? null,
    threat: element.textOf('threat'),
    score: element.textOf('severity') ?? nvt?.textOf('cvss_base') ?? null,
    originalScore: element.textOf('original_severity') ?? nvt?.textOf('cvss_base'),
    overrideText: element.child('overrides')?.child('override')?.textOf('text'),
    vector:
      nvt?.child('severities')?.child('severity')?.textOf('value') ?? tags.get('cvss_base_vector') ?? null,
    summary: tags.get('summary') ?? null,
    solution: nvt?.textOf('solution') ?? tags.get('solution') ?? null,
    output: element.textOf('description'),
    cves: [...(nvt?.textsOf('cve') ?? []), ...references('cve')],
    cwes: references('cwe'),
    method: element.child('qod')?.textOf('type') ?? tags.get('qod_type') ?? null,
    quality: asNumber(element.child('qod')?.textOf('value')),
    solutionType: nvt?.child('solution')?.attribute('type') ?? tags.get('solution_type') ?? null,
    product: detected?.find((detail) => detail.textOf('name') === 'product')?.textOf('value') ?? null,
  };
}

/** `summary=…|solution=…`, where a value may hold a bar of its own. */
function tagsOf(text: string): Map<string, string> {
  const tags = new Map<string, string>();
  for (const tag of text.split(/\|(?=\w+=)/)) {
    const equals = tag.indexOf('=');
    const value = tag.slice(equals + 1).trim();
    if (equals > 0 && value) tags.set(tag.slice(0, equals), value);
  }
  return tags;
}
