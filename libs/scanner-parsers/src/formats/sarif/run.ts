import { asInstant, asObject, asObjects, asTexts } from '@trisage/text-streams';
import { knownAttributes, newAsset, projectName } from '../../common/assets';
import { imageAsset } from '../../common/image-asset';
import { at } from '../../common/json-at';
import type { Oddities } from '../../common/oddities';
import { latestOf } from '../../common/report-times';
import { label } from '../../common/texts';
import { toolName } from '../../common/tool-name';
import type { Coverage, ScannedAsset, ScannerFinding } from '../../types';
import { toFinding } from './finding';
import { pathOfUri } from './paths';
import { readResult, reasonToLeaveOut, type SarifResult } from './result';
import { RuleBook } from './rules';

export interface FinishedRun {
  tool: string | null;
  coverage: Coverage;
  /** Their `assetKey` is still to be set. */
  findings: ScannerFinding[];
}

const HEADER_FIELDS: readonly unknown[] = [
  'tool',
  'rules',
  'invocations',
  'originalUriBaseIds',
  'versionControlProvenance',
  'properties',
];

/** One run of one tool. Its results wait for the rules and artifacts, which may follow them. */
export class SarifRun {
  /** An empty list of results is a clean scan; a missing one means that the tool did not get that far. */
  listsResults = false;
  private readonly header = new Map<unknown, unknown>();
  private readonly artifacts: { uri: string | null; purl: string | null }[] = [];
  private readonly results: SarifResult[] = [];

  constructor(private readonly oddities: Oddities) {}

  /** Takes a field; for results and artifacts, one element. */
  read(field: unknown, value: unknown, line: number): void {
    if (HEADER_FIELDS.includes(field)) this.header.set(field, value);
    // Dependency-Check gives a file's package as `id1`.
    if (field === 'artifacts')
      this.artifacts.push({
        uri: label(at(value, 'location', 'uri')),
        purl: label(at(value, 'properties', 'id1')),
      });
    if (field !== 'results' || value === null) return;

    const reason = reasonToLeaveOut(value);
    const result = reason === null ? readResult(value) : null;
    if (result) this.results.push(result);
    else this.oddities.note(reason ?? 'Results skipped for having no rule and no message', line);
  }

  end(): FinishedRun {
    const toolField = this.header.get('tool');
    const tool = toolName(at(toolField, 'driver', 'name') ?? at(toolField, 'name'));
    const rules = new RuleBook(toolField, this.header.get('rules'));
    const invocations = asObjects(this.header.get('invocations'));
    const roots = this.roots(invocations);
    const findings = this.results.splice(0).map((result) => {
      const artifact = this.artifacts[result.artifactIndex ?? -1];
      const uri = result.uri ?? artifact?.uri ?? null;
      const path = uri === null ? null : pathOfUri(uri, roots);
      return toFinding(result, rules.ruleOf(result), { tool, path, purl: artifact?.purl ?? null });
    });

    const outcomes = invocations.map((invocation) => invocation['executionSuccessful']);
    const reachable = !outcomes.includes(false) && (this.listsResults || outcomes.includes(true));
    const times = invocations.flatMap(
      (run) => asInstant(run['endTimeUtc']) ?? asInstant(run['startTimeUtc']) ?? [],
    );
    const scannedAt = latestOf(times);
    return { tool, findings, coverage: { asset: this.asset(), scannedAt, reachable, credentials: null } };
  }

  /** The folders that the run says it worked in. */
  private roots(invocations: readonly unknown[]): string[] {
    const bases = Object.values(asObject(this.header.get('originalUriBaseIds')) ?? {});
    const folders = [...bases, ...invocations.map((invocation) => at(invocation, 'workingDirectory'))];
    return asTexts(folders.map((folder) => at(folder, 'uri'))).map((uri) => pathOfUri(uri, []));
  }

  private asset(): ScannedAsset {
    const properties = this.header.get('properties');
    const images = ['imageName', 'repoTags', 'repoDigests'].flatMap((field) =>
      asTexts(at(properties, field)),
    );
    if (images.length > 0) return imageAsset(images, at(properties, 'imageID'));
    const [repository] = asObjects(this.header.get('versionControlProvenance'));
    return {
      ...newAsset('project', projectName(label(at(repository, 'repositoryUri')))),
      attributes: knownAttributes({ branch: at(repository, 'branch'), commit: at(repository, 'revisionId') }),
    };
  }
}
