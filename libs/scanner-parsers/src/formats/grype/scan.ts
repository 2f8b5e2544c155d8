import { asInstant, asObjects, asTexts, at, type JsonPath } from '@trisage/text-streams';
import { imageAsset, newAsset, projectName } from '../../common/assets';
import { statedExtent } from '../../common/extent';
import type { DocumentReader } from '../../common/json-documents';
import { severityOfWord } from '../../common/ratings';
import { type StatedSuppression, withSuppression } from '../../common/report-suppression';
import { label } from '../../common/texts';
import type { Warnings } from '../../common/warnings';
import type { ReportEvent, ScannedAsset } from '../../types';
import { extentOf, type Filtered } from './extent';
import { filteredFixStates, isBuiltIn, suppressionOf } from './ignore-rules';
import { findingsOf } from './match';

/** One run of Grype. No finding depends on the source, which comes last. */
export class GrypeScan implements DocumentReader {
  private readonly header = new Map<unknown, unknown>();
  private readonly filtered: Filtered = { fixStates: new Set(), packages: new Set() };
  private hasMatches = false;

  constructor(
    private readonly key: string,
    private readonly warnings: Warnings,
  ) {}

  open([field, ...rest]: JsonPath, kind: 'object' | 'array'): boolean {
    this.hasMatches ||= field === 'matches';
    return kind === 'array' && rest.length === 0 && (field === 'matches' || field === 'ignoredMatches');
  }

  read([field]: JsonPath, value: unknown, line: number): ReportEvent[] {
    this.hasMatches ||= field === 'matches';
    if (value === null) return [];
    if (field === 'matches') return this.readMatch(value, null, line);
    if (field === 'ignoredMatches') return this.readIgnored(value, line);
    this.header.set(field, value);
    return [];
  }

  end(): ReportEvent[] | null {
    const descriptor = this.header.get('descriptor');
    if (!this.hasMatches && at(descriptor, 'name') !== 'grype') return null;
    const scannedAt = asInstant(at(descriptor, 'timestamp'));
    const distro = this.header.get('distro');
    const os = label(asTexts([at(distro, 'name'), at(distro, 'version')]).join(' '));
    const asset = { ...sourceAsset(this.header.get('source')), os };
    const extent = extentOf(this.header.get('source'), at(descriptor, 'configuration'), this.filtered);
    return [
      {
        type: 'asset',
        key: this.key,
        coverage: { asset, scannedAt, reachable: true, credentials: null, ...statedExtent(extent) },
      },
      { type: 'report', facts: { scannedAt } },
    ];
  }

  private readIgnored(match: unknown, line: number): ReportEvent[] {
    const stated = suppressionOf(match);
    if (stated) return this.readMatch(match, stated, line);
    const rules = asObjects(at(match, 'appliedIgnoreRules'));
    for (const state of filteredFixStates(rules)) this.filtered.fixStates.add(state);
    if (rules.some(isBuiltIn))
      for (const { location } of findingsOf(match, this.key)) this.filtered.packages.add(location);
    return this.warnings.skip("Matches left out by Grype's filters", line);
  }

  private readMatch(match: unknown, stated: StatedSuppression | null, line: number): ReportEvent[] {
    const findings = findingsOf(match, this.key);
    if (findings.length === 0) this.warnings.add('Matches skipped for having no id', line);
    else if (!severityOfWord(at(match, 'vulnerability', 'severity')))
      this.warnings.add('Findings with no rating of their own', line);
    return findings.map((finding) => ({ type: 'finding', finding: withSuppression(finding, stated) }));
  }
}

function sourceAsset(source: unknown): ScannedAsset {
  const target = at(source, 'target');
  const input = at(target, 'userInput');
  if (at(source, 'type') === 'image' || input !== undefined) {
    const references = [input ?? target, at(target, 'tags'), at(target, 'repoDigests')].flatMap(asTexts);
    return imageAsset(references, at(target, 'imageID'));
  }
  // Windows' shell leaves the quotes around an argument in place.
  const path = label(at(target, 'path') ?? target)?.replace(/^(["'])(.*)\1$/, '$2') ?? null;
  return newAsset('project', path === 'unknown' ? null : projectName(path));
}
