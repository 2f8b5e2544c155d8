import { evidenceOf } from '../../common/evidence';
import { parseWebUrl, portLocation } from '../../common/locations';
import { patchFactsIn, patchReleaseOf, withFixFacts } from '../../common/patch-facts';
import { statedVersions } from '../../common/stated-versions';
import { prose, solutionText } from '../../common/texts';
import { pathLocation } from '../../common/web-sites';
import { type DetectionHints, withDetection } from '../../detection/detect';
import { LOCAL_FAMILY } from '../../detection/vocabulary';
import type { FixFacts, ScannerFinding } from '../../types';
import type { NessusHost } from './host';
import type { NessusItem } from './item';

const AFFECTED_URL = /(?:detected on URL '|^[ \t]*URL[\s:-]{1,200})(https?:\/\/[^\s']+)/im;

type Texts = Pick<ScannerFinding, 'description' | 'solution'>;

const MAX_CACHED = 5000;

/** Null for an item that names no plugin. */
export function toFinding(item: NessusItem, host: NessusHost, texts: PluginTexts): ScannerFinding | null {
  const plugin = item.pluginId ?? item.pluginName;
  if (plugin === null) return null;
  const title =
    item.audit?.check ?? item.pluginName ?? (plugin === '0' ? 'Open port' : `Nessus plugin ${plugin}`);
  const rule = ruleOf(plugin, item.audit);
  const { description, solution } = texts.of(rule, item);
  const finding: ScannerFinding = {
    assetKey: host.key,
    location: locationOf(item, host),
    rule,
    kind: item.audit ? 'misconfiguration' : 'vulnerability',
    title,
    description,
    cveIds: item.cveIds,
    aliases: [],
    cweIds: item.cweIds,
    severity: item.severity ?? 'info',
    cvssScore: item.cvssScore,
    cvssVector: item.cvssVector,
    package: null,
    ...statedVersions(item.output),
    solution,
    evidence: item.triesDefaultAccount ? null : evidenceOf(item.output, title),
    firstSeenAt: item.firstSeenAt,
    needsCredentials: item.pluginType === 'local' ? true : item.pluginType === 'remote' ? false : null,
    ...withFixFacts(
      solution === null && /solution/.test(item.solution ?? '') ? { hasNoKnownFix: true } : fixFactsOf(item),
    ),
    ...(item.suppression && { suppression: item.suppression, isCounted: true }),
  };
  return withDetection(finding, hintsOf(item));
}

function fixFactsOf({ audit, description, output, patchDate, severity, solution }: NessusItem): FixFacts {
  if (audit || severity === 'info') return {};
  const facts = { ...patchFactsIn(output, [description, solution]), ...patchReleaseOf(patchDate ?? null) };
  const patchMonth = facts.kbs && facts.patchReleasedOn?.slice(0, 7);
  return patchMonth ? { ...facts, patchMonth } : facts;
}

function hintsOf(item: NessusItem): DetectionHints {
  // An audit's check is named for the setting that it wants, such as "no account has an empty password".
  if (item.audit) return { category: null, method: 'source' };
  const isLocal = item.pluginType === 'local' || LOCAL_FAMILY.test(item.family ?? '');
  return {
    category: item.triesDefaultAccount ? 'credentials' : item.unsupported ? 'end_of_life' : undefined,
    method: item.exploited || item.triesDefaultAccount ? 'exploited' : isLocal ? 'local' : null,
    usualMethod: item.pluginType === 'remote' ? 'probed' : null,
    unrated: item.severity === null,
    summary: item.synopsis,
    families: [item.family],
    output: item.output,
  };
}

// A pass is a rule of its own. Under the failure's rule it would count as seeing the failure again.
function ruleOf(plugin: string, audit: NessusItem['audit']): string {
  return audit ? `${plugin}:${audit.check}${audit.passed ? ':passed' : ''}` : plugin;
}

// A site's origin already holds its port, which only some exports repeat.
function locationOf({ url, output, port, protocol }: NessusItem, host: NessusHost): string {
  if (!host.site) return portLocation(port, protocol);
  const affected = parseWebUrl(url ?? AFFECTED_URL.exec(output ?? '')?.[1] ?? null);
  return affected ? pathLocation(affected) : '';
}

/** A plugin's texts are repeated for every host, and comparing them costs less than cleaning them again. */
export class PluginTexts {
  private readonly byRule = new Map<string, { raw: Texts; clean: Texts }>();

  of(rule: string, { description, solution }: NessusItem): Texts {
    const known = this.byRule.get(rule);
    if (known?.raw.description === description && known.raw.solution === solution) return known.clean;
    if (this.byRule.size >= MAX_CACHED) this.byRule.clear();
    const clean = { description: prose(description), solution: solutionText(solution) };
    this.byRule.set(rule, { raw: { description, solution }, clean });
    return clean;
  }
}
