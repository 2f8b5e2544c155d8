import { distinct, getOrCreate, groupBy, inBatches } from '@trisage/collections';
import type { ProxySettings } from '@trisage/http-client';
import { Estate } from '@trisage/local/estate';
import { COMMAND_LINE, readApprovalRules } from '@trisage/local/identity';
import { OverlaidCatalog } from '@trisage/local/overlay';
import { type Platform, Refusal } from '@trisage/server/platform';
import { InputError, quoted } from '@trisage/text-streams';
import { readDefectDojo } from './defectdojo/read-defectdojo';
import { type PlacedFinding, type PlacedScan, placeFindings, type PlaceOptions } from './place-findings';
import { planTriage, type Terms, type TriagePlan } from './plan-triage';
import { readDependencyTrack } from './read-dependency-track';
import type { NotCarried, ReadOptions, Source } from './source';
import { SourceApi } from './source-api';
import { entryOf, findingIdsOf, reportOf } from './store-findings';
import { storeTriage } from './store-triage';

const FINDINGS_PER_CHANGE = 200;

export const TOOLS = ['defectdojo', 'dependency-track'] as const;

interface Tool {
  name: string;
  namings: readonly ReadOptions['namedBy'][];
  headers(key: string): Record<string, string>;
  read(api: SourceApi, options: ReadOptions): Promise<Source>;
}

const BY_ID: Record<(typeof TOOLS)[number], Tool> = {
  defectdojo: {
    name: 'DefectDojo',
    namings: ['names', 'engagement', 'test'],
    headers: (key) => ({ authorization: `Token ${key}` }),
    read: readDefectDojo,
  },
  'dependency-track': {
    name: 'Dependency-Track',
    namings: ['names', 'uuid'],
    headers: (key) => ({ 'x-api-key': key }),
    read: readDependencyTrack,
  },
};

export interface MigrateOptions extends Partial<ReadOptions>, PlaceOptions {
  tool: (typeof TOOLS)[number];
  url: string;
  key: string;
  proxies: ProxySettings;
  dryRun?: boolean;
}

export interface MigrationResult {
  dryRun: boolean;
  /** `new` and `known` count the other tool's findings, by whether an earlier run brought them. */
  scans: {
    name: string;
    scope: string;
    assets: string[];
    isAssetAssumed: boolean;
    /** Its findings are entered by hand, so no scan closes them. */
    isManual: boolean;
    new: number;
    known: number;
  }[];
  dismissed: number;
  accepted: number;
  notes: number;
  notCarried: NotCarried[];
}

/** Reads everything before it stores anything. A run that is cut short is completed by the next. */
export async function migrate(platform: Platform, options: MigrateOptions): Promise<MigrationResult> {
  const { database, clock, stopping } = platform;
  const { namedBy = 'names', only, dryRun = false } = options;
  const tool = BY_ID[options.tool];
  if (!tool.namings.includes(namedBy))
    throw new Error(`${tool.name}'s uploads are named by ${tool.namings.join(' or ')}.`);
  const headers = { accept: 'application/json', ...tool.headers(options.key) };
  const api = new SourceApi(tool.name, options.url, { headers, proxies: options.proxies, signal: stopping });
  const source = await tool.read(api, { namedBy, only });
  if (only !== undefined && source.scans.length + source.notCarried.length === 0)
    throw new Error(`${tool.name} shows the key nothing under the name ${quoted(only)}.`);

  const { longestAcceptanceDays } = await readApprovalRules(database);
  const terms = { toolName: tool.name, now: clock.timestamp(), longestAcceptanceDays };
  const estate = new Estate(platform, new OverlaidCatalog(database, clock));
  try {
    const scans = placeFindings(source.scans, await estate.readEdited('everything').assets.all(), options);
    const run = new Run(platform, estate, terms, dryRun);
    const stored = await findingIdsOf(
      estate.readEdited('everything'),
      scans.flatMap(({ findings }) => findings),
    );
    for (const scan of scans) if (scan.findings.length > 0) await run.addFindings(scan, stored);
    const plans = await run.addTriage();
    const countOf = (state: string): number =>
      plans.filter(({ decision }) => decision?.state === state).length;
    return {
      dryRun,
      scans: run.scans,
      dismissed: countOf('dismissed'),
      accepted: countOf('accepted'),
      notes: plans.reduce((sum, { notes }) => sum + notes, 0),
      notCarried: [source, run, ...plans].flatMap(({ notCarried }) => notCarried),
    };
  } finally {
    await estate.onApplicationShutdown();
  }
}

class Run {
  readonly scans: MigrationResult['scans'] = [];
  readonly notCarried: NotCarried[] = [];
  private readonly items: PlacedFinding[] = [];

  constructor(
    private readonly platform: Platform,
    private readonly estate: Estate,
    private readonly terms: Terms,
    private readonly dryRun: boolean,
  ) {}

  /** `stored` are the items that an earlier run brought. */
  async addFindings(scan: PlacedScan, stored: ReadonlyMap<PlacedFinding, number>): Promise<void> {
    const { name, scanner, scope, findings, isAssetAssumed } = scan;
    this.platform.stopping.throwIfAborted();
    const once = [...new Map(findings.map((one) => [`${one.asset.name}\0${one.key}`, one])).values()];
    const added = once.filter((one) => !stored.has(one));
    const isManual = scanner === 'manual';
    try {
      if (added.length > 0) await (isManual ? this.enter(added) : this.import(scan));
    } catch (error) {
      if (!(error instanceof InputError || error instanceof Refusal)) throw error;
      this.notCarried.push({ what: name, why: error.message });
      return;
    }
    const assets = distinct(findings.flatMap(({ asset }) => asset.name ?? []));
    this.scans.push({
      name,
      scope,
      assets,
      isAssetAssumed,
      isManual,
      new: added.length,
      known: once.length - added.length,
    });
    for (const item of findings) this.items.push(item);
  }

  /** With the known ones too, or a new hit in a file would be taken for an old one that has moved. */
  private async import(scan: PlacedScan): Promise<void> {
    const { terms, dryRun } = this;
    const { name, scanner, scope } = scan;
    const options = { filename: `${terms.toolName}: ${name}`, scanner, scope, closeMissing: false, dryRun };
    await this.estate.importReport(COMMAND_LINE, reportOf(scan, terms.now), options);
  }

  private async enter(items: readonly PlacedFinding[]): Promise<void> {
    if (this.dryRun) return;
    await this.estate.manual.enter(
      COMMAND_LINE,
      items.map((item) => entryOf(item, this.terms)),
    );
  }

  /** After all the findings, since those of several scans may be one here. */
  async addTriage(): Promise<TriagePlan[]> {
    const { estate, terms, dryRun } = this;
    const { database, stopping } = this.platform;
    const ids = await findingIdsOf(estate.readEdited('everything'), this.items);
    const stored = new Map<number, PlacedFinding[]>();
    for (const [item, id] of ids) getOrCreate(stored, id, () => []).push(item);
    const triaged = [...stored].filter(([, items]) =>
      items.some(({ decision, notes }) => decision || notes.length > 0),
    );
    const plans: TriagePlan[] = [];
    for (const some of inBatches(triaged, FINDINGS_PER_CHANGE)) {
      stopping.throwIfAborted();
      plans.push(...(await storeTriage({ estate, database }, new Map(some), terms, dryRun)));
    }

    const unstored = this.items.filter((item) => !ids.has(item));
    const placeOf = ({ asset, finding, key, isManual }: PlacedFinding): string =>
      isManual ? key : [asset.name, finding.location, finding.rule, finding.hit?.line].join('\0');
    if (dryRun)
      for (const items of groupBy(unstored, placeOf).values())
        plans.push(planTriage(items, undefined, [], terms));
    else
      for (const { label } of unstored)
        this.notCarried.push({
          what: label,
          why: 'it was stored, but not found again for its decision and notes',
        });
    return plans;
  }
}
