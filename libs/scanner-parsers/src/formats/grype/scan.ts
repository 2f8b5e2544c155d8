import { asInstant, asTexts, type JsonPath } from '@trisage/text-streams';
import { newAsset, projectName } from '../../common/assets';
import { imageAsset } from '../../common/image-asset';
import { at } from '../../common/json-at';
import type { DocumentReader } from '../../common/json-documents';
import type { Oddities } from '../../common/oddities';
import { severityOfWord } from '../../common/ratings';
import { label } from '../../common/texts';
import type { ReportEvent, ScannedAsset } from '../../types';
import { findingsOf } from './match';

/** One run of Grype. No finding depends on the source, which comes last. */
export class GrypeScan implements DocumentReader {
  private readonly header = new Map<unknown, unknown>();
  private hasMatches = false;

  constructor(
    private readonly key: string,
    private readonly oddities: Oddities,
  ) {}

  open([field, ...rest]: JsonPath, kind: 'object' | 'array'): boolean {
    this.hasMatches ||= field === 'matches';
    return kind === 'array' && rest.length === 0 && (field === 'matches' || field === 'ignoredMatches');
  }

  read([field]: JsonPath, value: unknown, line: number): ReportEvent[] {
    this.hasMatches ||= field === 'matches';
    if (value === null) return [];
    if (field === 'matches') return this.readMatch(value, line);
    if (field === 'ignoredMatches') this.oddities.note('Matches left out because Grype ignored them', line);
    else this.header.set(field, value);
    return [];
  }

  end(): ReportEvent[] | null {
    const descriptor = this.header.get('descriptor');
    if (!this.hasMatches && at(descriptor, 'name') !== 'grype') return null;
    const scannedAt = asInstant(at(descriptor, 'timestamp'));
    const distro = this.header.get('distro');
    const os = label(asTexts([at(distro, 'name'), at(distro, 'version')]).join(' '));
    const asset = { ...sourceAsset(this.header.get('source')), os };
    return [
      { type: 'asset', key: this.key, coverage: { asset, scannedAt, reachable: true, credentials: null } },
      { type: 'report', facts: { scannedAt } },
    ];
  }

  private readMatch(match: unknown, line: number): ReportEvent[] {
    const findings = findingsOf(match, this.key);
    if (findings.length === 0) this.oddities.note('Matches skipped for having no id', line);
    else if (!severityOfWord(at(match, 'vulnerability', 'severity')))
      this.oddities.note('Findings with no rating of their own', line);
    return findings.map((finding) => ({ type: 'finding', finding }));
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
