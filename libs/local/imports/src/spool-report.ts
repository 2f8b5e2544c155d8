import { getOrCreate } from '@trisage/collections';
import {
  assertNamed,
  type DescribedFlaw,
  ReportFlaws,
  type ReportHeader,
  sightingOf,
} from '@trisage/finding-model';
import {
  type AssetCoverage,
  type ParseOptions,
  parseReport,
  ReportComponents,
  type ScannerFinding,
  summarise,
} from '@trisage/scanner-parsers';
import { type Spooled, SpoolWriter } from './spool';

export interface SpooledAsset extends Spooled {
  coverage: AssetCoverage;
  components: Spooled | undefined;
}

/** `prepareReport` as the report streams by: it keeps the assets and the rules' texts, and spools the sightings. */
export async function spoolReport(
  bytes: AsyncIterable<Uint8Array>,
  options: ParseOptions,
  spoolFd: number,
): Promise<{ header: ReportHeader; flaws: DescribedFlaw[]; assets: SpooledAsset[] }> {
  const header: Partial<ReportHeader> = { tool: null, policy: null, scannedAt: null };
  const [flaws, spool] = [new ReportFlaws(), new SpoolWriter(spoolFd)];
  const [assets, keyNumbers] = [new Map<string, AssetCoverage>(), new Map<string, number>()];
  const counted: Pick<ScannerFinding, 'severity' | 'cveIds' | 'continuesItem'>[] = [];
  const warnings: string[] = [];
  const components = new ReportComponents();
  for await (const events of parseReport(bytes, options)) {
    for (const event of events) {
      components.add(event);
      if (event.type === 'finding' || event.type === 'suppressed') {
        const { finding } = event;
        const flaw = flaws.of(finding);
        // A key can be of any length.
        const number = getOrCreate(keyNumbers, finding.assetKey, () => keyNumbers.size);
        spool.add(`${event.type} ${number}`, sightingOf(finding, flaw));
        if (event.type === 'finding')
          counted.push(finding.continuesItem ? { ...flaw, continuesItem: true } : flaw);
      } else if (event.type === 'asset') assets.set(event.key, event.coverage);
      else if (event.type === 'warning') warnings.push(event.message);
      else if (event.type !== 'components')
        Object.assign(header, event.type === 'report' ? event.facts : { format: event.format });
    }
  }
  for (const [at, key] of [...assets.keys()].entries()) {
    const listed = components.of(key);
    if (listed) spool.add(`components ${at}`, listed);
  }
  spool.flush();
  const whole = { ...header, warnings, summary: summarise({ findings: counted }) } as ReportHeader;
  assertNamed({ ...whole, assets }, keyNumbers.keys());
  return {
    header: whole,
    flaws: [...flaws.byDigest.values()],
    assets: [...assets].map(([key, coverage], at) => {
      const kinds = ['finding', 'suppressed'].flatMap(
        (type) => spool.written.get(`${type} ${keyNumbers.get(key)}`) ?? [],
      );
      return {
        coverage,
        components: spool.written.get(`components ${at}`),
        parts: kinds.flatMap(({ parts }) => parts),
        items: kinds.reduce((sum, { items }) => sum + items, 0),
      };
    }),
  };
}
