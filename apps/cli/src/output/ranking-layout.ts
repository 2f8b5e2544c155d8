import type { RankedFinding } from '@trisage/local/ranking';
import { type Column, Table } from './table';
import { oneLine } from './terminal';
import { shortened, wrap } from './text';

const NARROWEST_TEXT = 20;

export interface Layout {
  heading(): string;
  row(finding: RankedFinding): string;
}

/** Columns where they fit, and a few lines for each finding on a narrower terminal. */
export function layoutFor(sample: readonly RankedFinding[], now: string, width: number | null): Layout {
  const table = new Table(columnsAt(now), sample, width);
  return width === null || table.fits ? table : stacked(now, width);
}

function columnsAt(now: string): Column<RankedFinding>[] {
  return [
    { heading: 'BAND', cell: ({ band }) => band },
    { heading: 'SCORE', cell: ({ score }) => String(score), alignRight: true },
    { heading: 'ASSET', cell: placeOf, narrowest: 22 },
    { heading: 'CVE', cell: subjectOf, narrowest: 17 },
    { heading: 'WHY', cell: ({ headline }) => headline, narrowest: 20 },
    { heading: 'FIX', cell: fixOf, narrowest: 26 },
    { heading: 'DEADLINE', cell: (finding) => deadlineOf(finding, now), narrowest: 10 },
  ];
}

function stacked(now: string, width: number): Layout {
  const labelled = (label: string, text: string): string =>
    wrap(oneLine(text), Math.max(width - label.length, NARROWEST_TEXT))
      .map((line, at) => `${at === 0 ? label : ' '.repeat(label.length)}${line}\n`)
      .join('');
  return {
    heading: () => 'BAND  SCORE  CVE and ASSET\n',
    row: (finding) =>
      labelled(
        `${finding.band.padEnd(8)}${String(finding.score).padStart(3)}  `,
        `${subjectOf(finding)} on ${placeOf(finding)}`,
      ) +
      labelled('        Why  ', finding.headline) +
      labelled('        Fix  ', fixOf(finding)) +
      labelled('   Deadline  ', deadlineOf(finding, now)),
  };
}

function placeOf({ asset, location, package: name }: RankedFinding): string {
  return name ? asset : `${asset} ${shortened(location, 40)}`;
}

function deadlineOf({ dueAt }: RankedFinding, now: string): string {
  return dueAt === null ? 'none' : `${dueAt.slice(0, 10)}${dueAt < now ? ' overdue' : ''}`;
}

export function subjectOf({ worstCve, cveIds, title }: RankedFinding): string {
  if (!worstCve) return shortened(title, 44);
  return cveIds.length > 1 ? `${worstCve} +${cveIds.length - 1}` : worstCve;
}

export function fixOf({ package: name, fixedVersion, fix }: RankedFinding): string {
  if (name && fixedVersion) return shortened(`Upgrade ${name} to ${fixedVersion}`, 90);
  return shortened(fix ?? (name ? `No fix known for ${name}` : 'No fix known'), 90);
}
