import { Injectable } from '@nestjs/common';
import { distinct } from '@trisage/collections';
import { Licence, Preferences } from '@trisage/local/admin';
import { type Assessment, Compliance, frameworkNamed } from '@trisage/local/metrics';
import type { Fact, ReportDocument, Section } from '../document/document';
import { day } from '../document/text';
import type { Estate } from '../estate/estate';
import { EstateReader, type Scope } from '../estate/estate-reader';
import { ThreatReader } from '../estate/threat-reader';
import { Letterhead } from '../letterhead';
import { attackSimulation, NOTHING_EXECUTED } from './attack-simulation';
import { boardNarrative } from './board-narrative';
import { controlsSection } from './controls';
import { executive } from './executive';
import { findings } from './findings';
import { patchCompliance } from './patch-compliance';
import { REPORT_KINDS, type ReportType } from './report-types';
import { roadmap } from './roadmap';

export interface ReportFilters extends Scope {
  companyName?: string;
}

const NO_ASSETS =
  'No asset is in scope: nothing has been imported, or the filters match nothing. The zeros below are not a clean result.';

@Injectable()
export class Reports {
  constructor(
    private readonly licence: Licence,
    private readonly letterhead: Letterhead,
    private readonly estates: EstateReader,
    private readonly threats: ThreatReader,
    private readonly compliance: Compliance,
    private readonly preferences: Preferences,
  ) {}

  async make(type: ReportType, filters: ReportFilters = {}): Promise<ReportDocument> {
    const { name, description, usualDays, licence } = REPORT_KINDS[type];
    await this.licence.require(licence, `The ${type} report`);
    const estate = await this.estates.read(filters, usualDays ?? 0);
    const { about, notices, ...head } = await this.letterhead.get(filters.companyName);
    const period: Fact = ['Period', `${day(estate.period.from)} to ${day(estate.period.to)}`];
    return {
      ...head,
      title: name,
      subtitle: description,
      about: [['Scope', scopeOf(filters)], ...(usualDays === null ? [] : [period]), ...about],
      notices: [
        ...(type === 'attack-simulation' ? [NOTHING_EXECUTED] : []),
        ...notices,
        ...(estate.assets.length === 0 ? [NO_ASSETS] : []),
      ],
      sections: await this.sections(type, estate, filters),
    };
  }

  private async sections(type: ReportType, estate: Estate, { owner, tag, band }: Scope): Promise<Section[]> {
    switch (type) {
      case 'executive':
        return executive(estate);
      case 'findings':
        return findings(estate);
      case 'roadmap':
        return roadmap(estate);
      case 'attack-simulation':
        return attackSimulation(estate, await this.threats.paths(estate), await this.threats.actors(estate));
      case 'patch-compliance':
        return patchCompliance(
          estate,
          controlsSection(await this.assessments(estate, tag), Boolean(owner ?? band)),
        );
      case 'board-narrative':
        return boardNarrative(estate, await this.threats.actors(estate));
    }
  }

  /** For the frameworks in the settings, or with none there, for all. */
  private async assessments({ period }: Estate, tag?: string): Promise<Assessment[]> {
    const { complianceFrameworks } = await this.preferences.get();
    const chosen = distinct(complianceFrameworks.flatMap((name) => frameworkNamed(name)?.id ?? []));
    const all = this.compliance.frameworks().frameworks.map(({ id }) => id);
    const assessments = [];
    for (const id of chosen.length > 0 ? chosen : all)
      assessments.push(await this.compliance.assess(id, { tag, ...period }));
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
