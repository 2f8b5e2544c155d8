import { distinct, inBatches, maxBy, runStepsAsync } from '@trisage/collections';
import {
  AssetDirectory,
  type AssetRef,
  type Decision,
  DEFAULT_ACCEPTANCE_DAYS,
  isExemptFromHold,
  isMassClosure,
  matchReportToAssets,
  nameAssets,
  type PreparedReport,
  type ReportOptions,
  resolvedFlaws,
} from '@trisage/finding-model';
import { type ApprovalRules, type Caller, holds, mustAsk, readApprovalRules } from '@trisage/local/identity';
import { queryOne } from '@trisage/server/platform';
import type { Progress } from '../ledger/open-changes';
import { assertOwnAssets, withTeamAsOwner } from '../scope/team-edit';
import { assetsLike } from '../tables/assets.table';
import { type ImportOrigin, IMPORTS, type StoredImport } from '../tables/imports.table';
import { saveFlaws } from '../tables/observations.table';
import { selectOwnerRules } from '../tables/rules.table';
import type { Edit } from './edit';
import type { Editor } from './editor';
import { auditOfImport } from './import-audit';
import type { ImportPreview, PreviewedFinding } from './import-preview';
import { recordComponents } from './record-components';
import { ROLE_TO_DECIDE } from './role-to-decide';
import { ScanRecorder } from './scan-recorder';

const FLAWS_PER_STEP = 200;
const CVES_PER_STEP = 1_000;
const DAY_MS = 86_400_000;

export interface ImportOptions {
  filename: string;
  asset?: string;
  scope?: string;
  version?: string;
  /** The name of the mapping that reads a CSV file. */
  mapping?: string;
  scanner?: ReportOptions['scanner'];
  closeMissing?: boolean;
  complete?: ReportOptions['complete'];
  /** Close even so many findings that they would be held. */
  confirm?: boolean;
  approvedVendor?: boolean;
  /** Whether to match the components that it lists with advisories. By default, only an SBOM's are. */
  match?: boolean;
  origin?: ImportOrigin;
  dryRun?: boolean;
  onProgress?: (progress: Progress) => void;
}

export interface RecordedImport {
  stored: StoredImport;
  /** Those that it names, or that its components match. */
  cves: string[];
  /** Only for a dry run. */
  preview: ImportPreview | null;
}

/** Abandons an import that turned out to close too much, so that it can be made again without that. */
class MassClosure extends Error {
  constructor(
    readonly closed: number,
    readonly previewed: PreviewedFinding[],
  ) {
    super('The import would close too many findings.');
  }
}

/** Stores a report, whole or not at all. */
export function recordReport(
  editor: Editor,
  caller: Caller,
  report: PreparedReport,
  options: ImportOptions,
): Promise<RecordedImport> {
  const refsOf = (): AssetRef[] => nameAssets(report, options).covered.map(({ ref }) => ref);
  const attempt = (closure?: MassClosure): Promise<RecordedImport> =>
    editor.editAssets(caller, refsOf, (edit) => store(edit, report, options, closure), options);
  return attempt().catch((error: unknown) => {
    if (error instanceof MassClosure) return attempt(error);
    throw error;
  });
}

async function store(
  edit: Edit,
  parsed: PreparedReport,
  options: ImportOptions,
  closure: MassClosure | undefined,
): Promise<RecordedImport> {
  const { sql, change } = edit;
  const [held, isPreview] = [closure?.closed ?? 0, options.dryRun ?? false];
  const receivedAt = await uploadTime(edit);
  const reportOptions = {
    ...options,
    receivedAt,
    mayDecide: decisionsOf(edit.caller, await readApprovalRules(sql)),
  };
  const { covered, warnings } = nameAssets(parsed, reportOptions);
  const directory = new AssetDirectory(
    await assetsLike(
      sql,
      covered.map(({ ref }) => ref),
    ),
  );
  const rules = await selectOwnerRules(sql);
  const task = `Importing ${options.filename}`;
  const newAssetIds = new Set<number>();
  const matching = matchReportToAssets(parsed, covered, reportOptions, directory, (ref, { os }) => {
    const asset = withTeamAsOwner(edit.caller, edit.newAsset(ref, rules, os));
    newAssetIds.add(asset.id);
    return asset;
  });
  const shareTurn = (): Promise<unknown> =>
    change.shareTurn({ task, unit: 'assets', done: 0, total: covered.length });
  const placed = await runStepsAsync(matching, shareTurn);
  assertOwnAssets(
    edit.caller,
    placed.map(({ asset }) => asset),
  );

  const importId = change.nextId('scan_import');
  const {
    report,
    scans,
    counts: listed,
  } = await recordComponents(
    edit,
    { report: parsed, scans: placed },
    { ...options, importId, receivedAt },
    shareTurn,
  );
  for (const some of inBatches([...report.flaws.values()], FLAWS_PER_STEP)) {
    await saveFlaws(sql, change, some);
    await shareTurn();
  }
  // Read beforehand, so that a step with only new assets need not wait for the step before it to be written.
  const flaws = await resolvedFlaws(report, edit.advisories);
  for (const cveIds of inBatches(
    distinct([...flaws.values()].flatMap((flaw) => flaw.cveIds)).sort(),
    CVES_PER_STEP,
  )) {
    await edit.circumstancesOf([{ details: { cveIds } }]);
    await shareTurn();
  }
  const recorder = new ScanRecorder(edit, {
    importId,
    isPreview,
    newAssetIds,
    flaws,
    mayClose: (one) => (options.closeMissing ?? true) && (held === 0 || isExemptFromHold(one)),
  });
  const outcome = await recorder.record(scans, { task, onProgress: options.onProgress });
  const { closed, openBefore } = outcome.doubtable;
  if (!options.confirm && isMassClosure(closed, openBefore))
    throw new MassClosure(closed, outcome.preview.held);

  const { cves, ...counts } = report.summary;
  const scannedAt =
    maxBy(
      placed.map(({ scan }) => scan.at),
      String,
    ) ??
    report.scannedAt ??
    receivedAt;
  if (Date.parse(scannedAt) - Date.parse(receivedAt) > DAY_MS) {
    warnings.push(
      `The report is dated ${scannedAt.slice(0, 10)}, in the future. Until then, no report can close its findings; if the scanner's clock is wrong, delete this import.`,
    );
  }
  const stored: StoredImport = {
    id: importId,
    filename: options.filename,
    format: report.format,
    mapping: options.mapping,
    scope: options.scope ?? report.policy ?? report.format,
    approvedVendor: options.approvedVendor,
    origin: options.origin && { source: options.origin.source, digest: options.origin.digest },
    uploadedAt: receivedAt,
    scannedAt,
    assets: scans.length,
    ...counts,
    ...listed,
    ...outcome.effects,
    informational: outcome.informational,
    held,
    ...outcome.notices.counts,
    warnings: [...report.warnings, ...warnings, ...outcome.notices.warnings],
  };
  await change.insert(IMPORTS, [stored]);
  edit.audit(auditOfImport('import.create', null, stored));
  return { stored, cves, preview: isPreview ? { ...outcome.preview, held: closure?.previewed ?? [] } : null };
}

/** A report decides no more than its uploader could by hand, and without anyone's approval. */
function decisionsOf(caller: Caller, rules: ApprovalRules): Decision['state'][] {
  if (mustAsk(caller, rules)) return [];
  const isTooLong = (rules.longestAcceptanceDays ?? Infinity) < DEFAULT_ACCEPTANCE_DAYS;
  const states = Object.keys(ROLE_TO_DECIDE) as Decision['state'][];
  return states.filter(
    (state) => holds(caller, ROLE_TO_DECIDE[state]) && !(state === 'accepted' && isTooLong),
  );
}

/** Later than every upload before it, because undated reports are put in order by it. */
async function uploadTime({ sql, now }: Edit): Promise<string> {
  const latest = `SELECT greatest($1, max(uploaded_at) + interval '1 millisecond') AS time FROM scan_import`;
  return (await queryOne<{ time: string }>(sql, latest, [now])).time;
}
