import { latestOf } from '@trisage/collections';
import { asInstant, asNumber, asObjects, asTexts, at, checkLimit } from '@trisage/text-streams';
import { imageAsset, knownAttributes, projectName } from '../../common/assets';
import { asOneItem } from '../../common/package-finding';
import { withSuppression } from '../../common/report-suppression';
import { repositoryAsset } from '../../common/repository';
import { label, toolName } from '../../common/texts';
import type { Warnings } from '../../common/warnings';
import type { AssetCoverage, Extent, ScannedAsset, ScannerFinding } from '../../types';
import { extentOf, isDifference, type RunFacts } from './extent';
import { toFinding } from './finding';
import { type FileReference, ProjectPaths, readFileReference } from './paths';
import { isFailure, readResult, type SarifResult } from './result';
import { RuleIndex } from './rules';

export interface FinishedRun {
  tool: string | null;
  coverage: AssetCoverage;
  extent: Extent;
  /** Their `assetKey` is still to be set. */
  findings: ScannerFinding[];
  /** For a run that lists only differences from a baseline, what it says has gone. */
  gone: ScannerFinding[] | null;
}

export interface LogSize {
  findings: number;
  ids: number;
}

/** A rule's tags beyond these count as ids. */
const USUAL_TAGS = 50;

const HEADER_FIELDS: readonly unknown[] = [
  'tool',
  'rules',
  'invocations',
  'originalUriBaseIds',
  'versionControlProvenance',
  'properties',
  'automationDetails',
  'baselineGuid',
];

/** One run of one tool. Its results wait for the rules and artifacts, which may follow them. */
export class SarifRun {
  /** An empty list of results is a clean scan; a missing one means that the tool did not get that far. */
  listsResults = false;
  private readonly header = new Map<unknown, unknown>();
  private readonly artifacts: { file: FileReference | null; purl: string | null; isTarget: boolean }[] = [];
  private readonly baselineStates = new Set<string | null>();
  private readonly results: SarifResult[] = [];

  /** `size` is shared by a file's runs, whose findings are all held until it ends. */
  constructor(
    private readonly warnings: Warnings,
    private readonly size: LogSize,
  ) {}

  /** Takes a field; for results and artifacts, one element. */
  read(field: unknown, value: unknown, line: number): void {
    if (HEADER_FIELDS.includes(field)) this.header.set(field, value);
    if (field === 'artifacts')
      this.artifacts.push({
        file: readFileReference(at(value, 'location')),
        // Dependency-Check gives a file's package as `id1`.
        purl: label(at(value, 'properties', 'id1')),
        isTarget: asTexts(at(value, 'roles')).includes('analysisTarget'),
      });
    if (field !== 'results' || value === null) return;

    this.baselineStates.add(label(at(value, 'baselineState')));
    if (!isFailure(value)) return this.warnings.add('Results left out for not being failures', line);
    const result = readResult(value);
    if (!result) return this.warnings.add('Results skipped for having no rule and no message', line);
    if (result.isAbsent) this.warnings.add('Results left out for being absent since the baseline', line);
    this.results.push(result);
  }

  end(): FinishedRun {
    const toolField = this.header.get('tool');
    const tool = toolName(at(toolField, 'driver', 'name') ?? at(toolField, 'name'));
    const rules = new RuleIndex(toolField, this.header.get('rules'));
    const invocations = asObjects(this.header.get('invocations'));
    const [repository] = asObjects(this.header.get('versionControlProvenance'));
    const paths = new ProjectPaths(
      this.header.get('originalUriBaseIds'),
      at(repository, 'mappedTo'),
      invocations.map((invocation) => invocation['workingDirectory']),
    );
    const findingsOf = (result: SarifResult): ScannerFinding[] =>
      asOneItem(
        result.places.map((place) => {
          const artifact = this.artifacts[place.artifactIndex ?? -1];
          const file = place.file ?? artifact?.file ?? null;
          const where = {
            place,
            file: file && paths.pathOf(file),
            formerPath: file && paths.formerPathOf(file),
          };
          const finding = toFinding(result, rules.ruleOf(result), {
            tool,
            ...where,
            purl: artifact?.purl ?? null,
          });
          return withSuppression(finding, result.stated);
        }),
      );
    const results = this.results.splice(0);
    this.checkSize(results, rules);
    const findings = results.filter(({ isAbsent }) => !isAbsent).flatMap(findingsOf);
    const facts: RunFacts = {
      header: this.header,
      baselineStates: this.baselineStates,
      targets: this.artifacts.flatMap(({ file, isTarget }) =>
        file && isTarget ? paths.pathOf(file).path : [],
      ),
      resultPaths: findings.map(pathOfFinding).filter(Boolean),
      pathOf: (location) => {
        const file =
          readFileReference(location) ?? this.artifacts[asNumber(at(location, 'index')) ?? -1]?.file;
        return file ? paths.pathOf(file).path : null;
      },
    };
    const gone = isDifference(facts) ? results.filter(({ isAbsent }) => isAbsent).flatMap(findingsOf) : null;

    const outcomes = invocations.map((invocation) => invocation['executionSuccessful']);
    const reachable = !outcomes.includes(false) && (this.listsResults || outcomes.includes(true));
    const times = invocations.flatMap(
      (run) => asInstant(run['endTimeUtc']) ?? asInstant(run['startTimeUtc']) ?? [],
    );
    const scannedAt = latestOf(times);
    const coverage = { asset: this.asset(repository), scannedAt, reachable, credentials: null };
    return { tool, findings, gone, coverage, extent: extentOf(facts) };
  }

  /** Each place of a result becomes a finding, with all of its rule's ids. */
  private checkSize(results: readonly SarifResult[], rules: RuleIndex): void {
    for (const result of results) {
      const { otherIds, cweIds, tags } = rules.ruleOf(result);
      const ids =
        otherIds.length + cweIds.length + result.cweIds.length + Math.max(0, tags.length - USUAL_TAGS);
      checkLimit('findings', (this.size.findings += result.places.length));
      checkLimit('assetIds', (this.size.ids += result.places.length * ids));
    }
  }

  private asset(repository: unknown): ScannedAsset {
    const properties = this.header.get('properties');
    const images = ['imageName', 'repoTags', 'repoDigests'].flatMap((field) =>
      asTexts(at(properties, field)),
    );
    if (images.length > 0) return imageAsset(images, at(properties, 'imageID'));
    const url = label(at(repository, 'repositoryUri'));
    const branch = label(at(repository, 'branch'));
    // A tag would take the place of the branch as the line.
    const tag = branch === null ? at(repository, 'revisionTag') : null;
    return {
      ...repositoryAsset(url, null, projectName(url)),
      attributes: knownAttributes({ branch, tag, commit: at(repository, 'revisionId') }),
    };
  }
}

/** The file that an extent's locations know it by. */
export function pathOfFinding(finding: ScannerFinding): string {
  return finding.package?.path ?? finding.location;
}
