import { detach } from '@trisage/text-streams';
import { evidenceOf } from '../../common/evidence';
import { parseWebUrl, portLocation } from '../../common/locations';
import { label } from '../../common/texts';
import type { ScannerFinding } from '../../types';
import type { NessusHost } from './host';
import type { NessusItem } from './item';
import type { PluginTexts } from './plugin-texts';

const INSTALLED =
  /^[ \t]*(?:(?:Installed|Reported|Remote) version|Installed package|Remote package installed)[ \t]*:[ \t]*(\S.*)/gim;
const FIXED = /^[ \t]*(?:Fixed (?:version|package|release)|Should be)[ \t]*:[ \t]*(\S.*)/gim;
// Much quicker than the two above, and most output states no version.
const MAY_STATE_VERSIONS = /Installed|Reported|Remote [vVp]|Fixed|Should be/;
const MAX_VERSIONS = 5;
const AFFECTED_URL = /(?:detected on URL '|^[ \t]*URL[\s:-]{1,200})(https?:\/\/[^\s']+)/im;

/** Null for an item that names no plugin. */
export function toFinding(item: NessusItem, host: NessusHost, texts: PluginTexts): ScannerFinding | null {
  const plugin = item.pluginId ?? item.pluginName;
  if (plugin === null) return null;
  const title =
    item.audit?.check ?? item.pluginName ?? (plugin === '0' ? 'Open port' : `Nessus plugin ${plugin}`);
  const rule = ruleOf(plugin, item.audit);
  const { description, solution } = texts.of(rule, item);
  const versionText = item.output !== null && MAY_STATE_VERSIONS.test(item.output) ? item.output : '';
  return {
    assetKey: host.key,
    location: (host.site && affectedPath(item.output)) ?? portLocation(item.port, item.protocol),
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
    installedVersion: versionsIn(versionText, INSTALLED),
    fixedVersion: versionsIn(versionText, FIXED),
    solution,
    evidence: item.triesDefaultAccount ? null : evidenceOf(item.output, title),
    firstSeenAt: item.firstSeenAt,
    needsCredentials: item.pluginType === 'local' ? true : item.pluginType === 'remote' ? false : null,
  };
}

// A pass is a rule of its own. Under the failure's rule it would count as seeing the failure again.
function ruleOf(plugin: string, audit: NessusItem['audit']): string {
  return audit ? `${plugin}:${audit.check}${audit.passed ? ':passed' : ''}` : plugin;
}

function affectedPath(output: string | null): string | null {
  return label(parseWebUrl(AFFECTED_URL.exec(output ?? '')?.[1] ?? null)?.pathname.replace(/;[^/]*/g, ''));
}

/** A plugin lists each installation or package that it found. */
function versionsIn(output: string, pattern: RegExp): string | null {
  const versions = new Set<string>();
  for (let match; (match = pattern.exec(output));) {
    const version = match[1]?.trim() ?? '';
    if (versions.size < MAX_VERSIONS && /\d/.test(version)) versions.add(version);
  }
  return versions.size === 0 ? null : label(detach([...versions].join(', ')));
}
