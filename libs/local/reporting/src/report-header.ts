import { Injectable } from '@nestjs/common';
import { Preferences } from '@trisage/local/admin';
import { OverlaidCatalog } from '@trisage/local/overlay';
import { Clock, Settings } from '@trisage/server/platform';
import { TRIS_VERSION } from '@trisage/tris-scoring';
import type { ReportDocument } from './document/document';

const SAMPLE =
  'Sample data. This was made from the examples that come with Trisage, and describes no real organisation.';

/** What every document opens with: whose it is, when it was made, and how far its data can be trusted. */
@Injectable()
export class ReportHeader {
  constructor(
    private readonly preferences: Preferences,
    private readonly catalog: OverlaidCatalog,
    private readonly settings: Settings,
    private readonly clock: Clock,
  ) {}

  async get(companyName?: string): Promise<Pick<ReportDocument, 'company' | 'about' | 'notices' | 'stamp'>> {
    const { sampleData } = this.settings;
    const { stale, empty, kevDate, epssDate } = await this.catalog.freshness();
    const dated = (name: string, day: string | null): string => (day ? `${name} of ${day}` : `no ${name}`);
    const sources = [
      dated('CISA KEV', kevDate),
      ...(await this.catalog.exploitedLists()).map(({ name, day }) => dated(name, day)),
      dated('FIRST EPSS', epssDate),
    ];
    const staleness = empty
      ? "No threat intelligence has been loaded, so findings are ranked by the scanners' ratings alone and none can be shown as exploited."
      : 'The threat intelligence is stale. Flaws that attackers have taken up since its dates are ranked too low.';
    return {
      company: companyName ?? ((await this.preferences.get()).companyName || null),
      about: [
        ['Made', `${this.clock.now().toISOString().slice(0, 16).replace('T', ' ')} UTC`],
        ['Intelligence', `${sources.join(', ')}; scored by TRIS ${TRIS_VERSION}`],
      ],
      notices: [...(sampleData ? [SAMPLE] : []), ...(stale ? [staleness] : [])],
      stamp: sampleData ? 'Sample data' : null,
    };
  }
}
