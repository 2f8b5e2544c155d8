import type { RiskAt, RiskTrend } from '../data/risk-trend';
import { lead, note, paragraph } from '../document/blocks';
import { columnChart, type Series } from '../document/charts';
import type { Block } from '../document/document';
import { count, day, number, percent } from '../document/text';

const SERIES: Series[] = [
  { name: 'Assets scanned before the period', tone: 'plain' },
  { name: 'Assets first scanned in the period', tone: 'ATTEND' },
];

const totalOf = ({ onKnownAssets, onNewAssets }: RiskAt): number => onKnownAssets + onNewAssets;

/** `movement` is the sentence about the number of open findings. */
export function riskProgress(trend: RiskTrend, movement: string): Block[] {
  const peak = Math.max(...trend.moments.map(totalOf)) || 1;
  const bars = trend.moments.map(({ time, onKnownAssets, onNewAssets }) => ({
    label: day(time),
    // Rounded down, so that the tallest column does not pass 100%.
    values: [onKnownAssets, onNewAssets].map((risk) => Math.floor((risk / peak) * 1e8) / 1e6),
  }));
  return [
    lead(likeForLike(trend), addedCoverage(trend)),
    columnChart('Risk over the period, as a share of its highest point', SERIES, bars, '%'),
    paragraph(movement, origins(trend), testedOnly(trend)),
    note(
      "Risk adds up the findings by today's scores, and doubles with every five points, so one urgent finding outweighs hundreds of minor ones.",
      'A risk that we have accepted still counts, because the weakness remains.',
    ),
  ];
}

function likeForLike({ knownAssets, start, end }: RiskTrend): string {
  const [before, after] = [start.onKnownAssets, end.onKnownAssets];
  if (knownAssets === 0) return `We cannot say yet, because no asset had been scanned by ${day(start.time)}.`;
  const subject = `On the ${count(knownAssets, 'asset')} that we were already scanning on ${day(start.time)}, the risk`;
  if (before === after) return `${subject} has not changed.`;
  if (before === 0) return `${subject} has risen from none.`;
  if (after >= 2 * before) return `${subject} is ${number(after / before)} times what it was.`;
  return `${subject} has ${after < before ? 'fallen' : 'risen'} by ${percent(Math.abs(after / before - 1))}.`;
}

function addedCoverage({ knownAssets, newAssets, end }: RiskTrend): string | null {
  if (newAssets === 0) return null;
  const added = `Since then we have begun to scan ${count(newAssets, knownAssets > 0 ? 'more asset' : 'asset')}`;
  return knownAssets === 0 || totalOf(end) === 0
    ? `${added}.`
    : `${added}, with ${percent(end.onNewAssets / totalOf(end))} of the risk at the end of the period.`;
}

function origins({ uncovered, appeared }: RiskTrend): string | null {
  if (uncovered + appeared === 0) return null;
  if (uncovered === 0) return 'All of the new findings appeared on assets that had been scanned before.';
  return (
    `Of the new findings, ${number(uncovered)} came from scanning an asset for the first time, so they are newly seen and may be old. ` +
    `${appeared === 0 ? 'None' : `The other ${number(appeared)}`} appeared on assets that had been scanned before.`
  );
}

function testedOnly({ unscannedAssets }: RiskTrend): string | null {
  return unscannedAssets === 0
    ? null
    : `These figures count as scanned ${count(unscannedAssets, 'asset')} whose findings were all entered by hand.`;
}
