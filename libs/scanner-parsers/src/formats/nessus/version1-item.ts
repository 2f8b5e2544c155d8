import { asNumber, detach, type XmlElement } from '@trisage/text-streams';
import { cveIdsIn, cweIdsIn } from '../../common/identifiers';
import { asCvssScore, severityOfWord } from '../../common/ratings';
import { label } from '../../common/texts';
import { type NessusItem, SEVERITY_BY_LEVEL } from './item';

const HEADING =
  /^(Synopsis|Description|See also|Solution|Risk factor|Plugin output|CVE|BID|Other references) ?:/im;

/** Version 1 has no fields: it packs everything into one text, under headings. */
export function readVersion1Item(element: XmlElement): NessusItem {
  const sections = sectionsOf(element.textOf('data') ?? '');
  const risk = sections.get('risk factor') ?? '';
  const [, port, protocol] = /\b(\d{1,5})\/(\w+)/.exec(element.textOf('port') ?? '') ?? [];
  return {
    pluginId: label(element.textOf('pluginID')),
    pluginName: label(element.textOf('pluginName')),
    pluginType: null,
    port: asNumber(port),
    protocol: label(protocol),
    // Level 1 covers notes as well as low risks, and 3 critical ones too, so the risk factor is asked first.
    severity:
      severityOfWord(/^\w+/.exec(risk)?.[0]) ??
      SEVERITY_BY_LEVEL[asNumber(element.textOf('severity')) ?? -1] ??
      null,
    description: sections.get('description') ?? sections.get('synopsis') ?? null,
    solution: sections.get('solution') ?? null,
    output: sections.get('plugin output') ?? sections.get('') ?? null,
    cveIds: cveIdsIn([sections.get('cve') ?? '']),
    cweIds: cweIdsIn(sections.get('other references')?.match(/CWE:\d+/g) ?? []),
    cvssScore: asCvssScore(/Base Score ?: ?([\d.]+)/.exec(risk)?.[1]),
    cvssVector: label(/CVSS2#([\w:/]+)/.exec(risk)?.[1]),
    firstSeenAt: null,
    triesDefaultAccount: false,
    family: null,
    synopsis: sections.get('synopsis') ?? null,
    exploited: false,
    unsupported: false,
    audit: null,
  };
}

/** By lower-case heading; the text above the first one is under the empty name. */
function sectionsOf(data: string): Map<string, string> {
  const parts = ['', ...data.replace(/(?:\\r)?\\n/g, '\n').split(HEADING)];
  const sections = new Map<string, string>();
  for (let at = 0; at < parts.length; at += 2) {
    const heading = parts[at]?.toLowerCase() ?? '';
    const text = parts[at + 1]?.trim();
    // A plugin's output may repeat a heading. The first is the real one, but the CVE list follows the output.
    if (text && (heading === 'cve' || !sections.has(heading))) sections.set(heading, detach(text));
  }
  return sections;
}
