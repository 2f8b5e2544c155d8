import { Injectable } from '@nestjs/common';
import { distinct } from '@trisage/collections';
import { Preferences } from '@trisage/local/admin';
import { Estate, type EstateReader } from '@trisage/local/estate';
import { type Caller, Licence } from '@trisage/local/identity';
import { type Assessment, Compliance, frameworkNamed } from '@trisage/local/metrics';
import { Clock } from '@trisage/server/platform';
import { readReportData, type ReportScope } from '../data/read-report-data';
import type { ReportData } from '../data/report-data';
import { ThreatReader } from '../data/threat-reader';
import type { Fact, ReportDocument, Section } from '../document/document';
import { day } from '../document/text';
import { ReportHeader } from '../report-header';
import { attackSimulation, NOTHING_EXECUTED } from './attack-simulation';
import { boardNarrative } from './board-narrative';
import { controlsSection } from './controls';
import { executive } from './executive';
import { findings } from './findings';
import { patchCompliance } from './patch-compliance';
import { policiesSection } from './policies';
import { REPORT_KINDS, type ReportType } from './report-types';
import { roadmap } from './roadmap';

export interface ReportFilters extends ReportScope {
  companyName?: string;
  framework?: string;
}

const NO_ASSETS =
  'No asset is in scope: nothing has been imported, or the filters match nothing. The zeros below are not a clean result.';
const KEPT_CHANGING =
  'The findings kept changing while this report was made, so its figures may not agree with each other. Make it again for exact ones.';
const ATTEMPTS = 2;

@Injectable()
export class Reports {
  constructor(
    private readonly licence: Licence,
    private readonly header: ReportHeader,
    private readonly estate: Estate,
    private readonly clock: Clock,
    private readonly threats: ThreatReader,
    private readonly compliance: Compliance,
    private readonly preferences: Preferences,
  ) {}

  async make(caller: Caller, type: ReportType, filters: ReportFilters = {}): Promise<ReportDocument> {
    await this.licence.require(REPORT_KINDS[type].licence, `The ${type} report`);
    const estate = this.estate.read(caller.scope);
    // One snapshot would keep the embedded database's only connection for seconds.
    for (let attempt = 1; ; attempt++) {
      const before = await estate.generation();
      const report = await this.compose(caller, estate, type, filters);
      if ((await estate.generation()) === before) return report;
      if (attempt === ATTEMPTS) return { ...report, notices: [...report.notices, KEPT_CHANGING] };
    }
  }

  private async compose(
    caller: Caller,
    estate: EstateReader,
    type: ReportType,
    filters: ReportFilters,
  ): Promise<ReportDocument> {
    const { name, description, usualDays } = REPORT_KINDS[type];
    const data = await readReportData(estate, filters, this.clock.now().toISOString(), usualDays ?? 0);
    const { about, notices, ...head } = await this.header.get(filters.companyName);
    const period: Fact = ['Period', `${day(data.period.from)} to ${day(data.period.to)}`];
    return {
      ...head,
      title: name,
      subtitle: description,
      about: [['Scope', scopeOf(filters)], ...(usualDays === null ? [] : [period]), ...about],
      notices: [
        ...(type === 'attack-simulation' ? [NOTHING_EXECUTED] : []),
        ...notices,
        ...(data.assets.length === 0 ? [NO_ASSETS] : []),
      ],
      sections: await this.sections(caller, type, data, filters),
    };
  }

  private async sections(
    caller: Caller,
    type: ReportType,
    data: ReportData,
    filters: ReportFilters,
  ): Promise<Section[]> {
    switch (type) {
      case 'executive':
        return executive(data);
      case 'findings':
        return findings(data);
      case 'roadmap':
        return roadmap(data);
      case 'attack-simulation':
        return attackSimulation(
          data,
          await this.threats.paths(caller, data),
          await this.threats.actors(data),
        );
      case 'patch-compliance':
        return patchCompliance(
          data,
          controlsSection(
            await this.assessments(caller, data, filters),
            Boolean(filters.owner ?? filters.band),
          ),
          policiesSection(await this.estate.read(caller.scope).rules.slaPolicies()),
        );
      case 'board-narrative':
        return boardNarrative(data, await this.threats.actors(data));
    }
  }

  /** For the framework that was asked for, else for those in the settings, else for all. */
  private async assessments(
    caller: Caller,
    { period }: ReportData,
    { tag, framework }: ReportFilters,
  ): Promise<Assessment[]> {
    const names = framework ? [framework] : (await this.preferences.get()).complianceFrameworks;
    const chosen = distinct(names.flatMap((name) => frameworkNamed(name)?.id ?? []));
    const all = this.compliance.frameworks().frameworks.map(({ id }) => id);
    const assessments = [];
    for (const id of chosen.length > 0 ? chosen : all)
      assessments.push(await this.compliance.assess(caller, id, { tag, ...period }));
    return assessments;
  }
}

function scopeOf({ owner, tag, band, from, to }: ReportFilters): string {
  const span = [from && `from ${day(from)}`, to && `up to ${day(to)}`].filter(Boolean).join(' ');
  return [
    tag ? `Assets tagged ${tag}` : 'All assets',
    owner && `owner ${owner}`,
    band && `band ${band} only`,
    span && `findings present at any time ${span}, in their state today`,
  ]
    .filter(Boolean)
    .join('; ');
}
