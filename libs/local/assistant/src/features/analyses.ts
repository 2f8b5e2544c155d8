import { Injectable } from '@nestjs/common';
import { RiskHosts, type RiskHostView } from '@trisage/local/assets';
import { Estate } from '@trisage/local/estate';
import type { Caller } from '@trisage/local/identity';
import { OverlaidCatalog } from '@trisage/local/overlay';
import { Clock } from '@trisage/server/platform';
import { score, type Signals } from '@trisage/tris-scoring';
import { Writer } from '../answer/writer';
import type { AnalysisOptions } from '../assistant.dto';
import { Models } from '../model/models';
import { assetFactsOf, fixPlanFacts } from './estate-facts';

const HOSTS_READ = 100_000;
const HOSTS_TOLD = 20;

/** Executive summaries of imports. */
@Injectable()
export class Analyses {
  constructor(
    private readonly clock: Clock,
    private readonly catalog: OverlaidCatalog,
    private readonly riskHosts: RiskHosts,
    private readonly estate: Estate,
    private readonly models: Models,
    private readonly writer: Writer,
  ) {}

  async of(
    caller: Caller,
    importId: number,
    options: AnalysisOptions,
    gone: AbortSignal,
  ): Promise<AsyncGenerator<string>> {
    const { mode = 'fast', publicFacingHosts = [] } = options;
    const estate = this.estate.read(caller.scope);
    const { filename, format, totalFindings, severity } = await estate.imports.get(importId);
    const engine = await this.models.engineFor(mode);
    const { hosts: scanned } = await this.riskHosts.ofImport(caller, importId, { limit: HOSTS_READ });
    const hosts = await this.ranked(scanned, new Set(publicFacingHosts.map((name) => name.toLowerCase())));
    const count = (test: (host: RiskHostView) => boolean): number => hosts.filter(test).length;
    const facts = {
      today: this.clock.today(),
      scan: { filename, format, totalFindings, findingsByScannerSeverity: severity },
      hostCount: hosts.length,
      hostsFacingTheInternet: count(({ context }) => context.internet_facing === true),
      hostsWithKnownExploitedCves: count(({ kevCount }) => kevCount > 0),
      hostsWithRansomwareCves: count(({ ransomwareSignal }) => ransomwareSignal),
      hostsRiskiestFirst: hosts.slice(0, HOSTS_TOLD).map((host) => ({
        ...assetFactsOf(host),
        knownExploitedCves: host.kevCount,
        ransomwareUseReported: host.ransomwareSignal,
        worstCves: host.topCves.map(({ id }) => id),
      })),
      fixPlan: await fixPlanFacts(estate),
    };
    const known = new Set(hosts.flatMap(namesOf));
    const unknown = publicFacingHosts.filter((name) => !known.has(name.toLowerCase()));
    const notesOn = (): string[] =>
      unknown.map((name) => `**Not in this import:** \`${name.replace(/[`\s]+/g, ' ')}\``);
    return this.writer.start(engine, { task: 'analysis', facts, notesOn }).read(gone);
  }

  /** A host said to face the internet rises by as much as its worst CVE then does. Nothing is stored. */
  private async ranked(hosts: RiskHostView[], exposedNames: Set<string>): Promise<RiskHostView[]> {
    const exposed = new Set(hosts.filter((host) => namesOf(host).some((name) => exposedNames.has(name))));
    const signals = await this.catalog.signalsOf([...exposed].flatMap(({ topCves }) => topCves[0]?.id ?? []));
    const isPublic = ({ context }: RiskHostView): number => Number(context.internet_facing === true);
    return hosts
      .map((host) =>
        exposed.has(host) ? facingTheInternet(host, signals.get(host.topCves[0]?.id ?? '')) : host,
      )
      .sort((a, b) => (b.riskScore ?? -1) - (a.riskScore ?? -1) || isPublic(b) - isPublic(a));
  }
}

function facingTheInternet(host: RiskHostView, worst: Signals | undefined): RiskHostView {
  const context = { ...host.context, internet_facing: true };
  const rise = worst ? score(worst, context).score - score(worst, host.context).score : 0;
  return { ...host, context, riskScore: host.riskScore && Math.min(100, host.riskScore + rise) };
}

function namesOf({ name, aliases, addresses }: RiskHostView): string[] {
  return [name, ...aliases, ...addresses].map((one) => one.toLowerCase());
}
