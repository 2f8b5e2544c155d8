import type { Quarter, QuarterScan } from '../data/quarterly-scans';
import { column, note, numeric, paragraph, subheading, table } from '../document/blocks';
import type { Block, Section } from '../document/document';
import { clipped, count, day } from '../document/text';

const MOST_SCANS = 500;

export function scanRecord(quarters: readonly Quarter[]): Section {
  return {
    heading: 'Scans and rescans, by quarter',
    blocks: [
      note(
        'A rescan is a later scan of an asset in the same quarter, by the same scanner and with the same scope.',
        'The critical and high counts are those of the whole report, as its scanner rated them.',
      ),
      ...quarters.flatMap(quarterBlocks),
    ],
  };
}

function quarterBlocks({ name, from, to, scans, assets, severeLeft }: Quarter): Block[] {
  const rescans = scans.filter(({ rescanned }) => rescanned > 0).length;
  const summary = paragraph(
    `${count(scans.length, 'scan')} reached ${count(assets, 'asset')}.`,
    rescans === 0
      ? 'There was no rescan.'
      : `Of those scans, ${count(rescans, 'was a rescan', 'were rescans')}.`,
    `On ${day(to)}, ${count(severeLeft, 'critical or high finding was', 'critical or high findings were')} open.`,
  );
  return [
    subheading(`${name}: ${day(from)} to ${day(to)}`),
    ...(scans.length > 0 ? [summary] : []),
    ...table<QuarterScan>(
      scans,
      [
        column('Scanned', 1.2, ({ at }) => day(at)),
        column('Report', 3.6, ({ report }) => ({
          text: clipped(report.filename, 120),
          details: [
            `Import ${report.id}, ${report.mapping ?? report.format}${report.approvedVendor ? ', by an approved vendor' : ''}`,
          ],
        })),
        column('Kind', 1.7, kindOf),
        numeric('Assets', 0.8, (scan) => scan.assets),
        numeric('Critical', 0.85, ({ report }) => report.severity.critical),
        numeric('High', 0.75, ({ report }) => report.severity.high),
        numeric('Confirmed as fixed', 1.15, ({ fixed }) => fixed),
      ],
      {
        empty: 'No scan of this quarter was imported.',
        most: MOST_SCANS,
        rest: 'Filter by tag for the others.',
      },
    ),
  ];
}

function kindOf({ assets, rescanned }: QuarterScan): string {
  if (rescanned === 0) return 'Scan';
  return rescanned === assets ? 'Rescan' : `Rescan of ${count(rescanned, 'asset')}`;
}
