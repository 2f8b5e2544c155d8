import { isOverdue } from '@trisage/finding-model';
import { byOwner, measure, type Measures } from '../data/measures';
import type { ReportData } from '../data/report-data';
import { riskTrendOf } from '../data/risk-trend';
import { scanRecencyOf } from '../data/scan-recency';
import type { ActorExposure } from '../data/threat-reader';
import { figures, lead, list, paragraph } from '../document/blocks';
import type { Block, Section } from '../document/document';
import { count, number, percent, some } from '../document/text';
import { bandChart, openFigures, shareOfRisk } from './parts';
import { riskProgress } from './risk-progress';
import { blindSpots, is, movement, punctuality, standing } from './sentences';

const FIRST_FIXES = 10;

/** For readers who are not technical: questions and answers, with no CVE or host in them. */
export async function boardNarrative(data: ReportData, actors: ActorExposure[]): Promise<Section[]> {
  const measures = await measure(data.items, data);
  const ransomware = actors.filter((actor) => actor.ransomware).length;
  return [
    {
      heading: 'How exposed are we?',
      blocks: [
        lead(standing(data, measures)),
        figures(...openFigures(measures)),
        paragraph(
          'A finding is a weakness that our scanners or testers saw in one of our assets: a server, a site or a piece of software.',
          'Each is placed in one of four bands by how likely an attack is and how much harm it would do. ACT is the urgent one.',
          exposure(data),
        ),
        bandChart(data.open),
      ],
    },
    {
      heading: 'Who could use these weaknesses?',
      blocks: [
        paragraph(
          actors.length === 0
            ? 'Our sources name no attacker who has used one of them. Many attacks are never attributed, so that is little comfort.'
            : `Public sources name ${count(actors.length, 'group')} with a record of using weaknesses that we have: ${some(
                actors.map(({ name }) => name),
                3,
              )}.`,
          ransomware > 0 && `Of those, ${is(ransomware)} known for ransomware.`,
          actors.length > 0 && 'That is not evidence of an attack on us.',
        ),
      ],
    },
    {
      heading: 'Are we improving?',
      blocks: riskProgress(await riskTrendOf(data), await movement(data, measures)),
    },
    {
      heading: 'Do we keep to our deadlines?',
      blocks: [paragraph(punctuality(measures), backlog(data, measures)), paragraph(...setAside(data))],
    },
    { heading: 'What should the board ask for?', blocks: [await requests(data, measures)] },
    {
      heading: 'What does this not tell us?',
      blocks: [
        paragraph(
          blindSpots(data),
          'Scanners find only known weaknesses, in the systems that they are pointed at. This report cannot say whether anyone has broken in, and it puts no price on a breach.',
        ),
      ],
    },
  ];
}

function exposure({ assets, open }: ReportData): string | null {
  const urgent = new Set(open.filter(({ band }) => band === 'ACT').map(({ assetId }) => assetId));
  if (urgent.size === 0) return null;
  const facing = assets.filter(({ id }) => urgent.has(id)).map(({ context }) => context.internet_facing);
  const [known, unknown] = [facing.filter(Boolean).length, facing.filter((value) => value == null).length];
  const reach =
    unknown === facing.length
      ? 'Nobody has recorded which can be reached from the internet.'
      : `Of those, ${number(known)} can be reached from the internet${unknown > 0 ? `, and for ${number(unknown)} more nobody has recorded it` : ''}.`;
  return `The urgent work is on ${count(urgent.size, 'asset')}. ${reach}`;
}

/** An owner is named only if theirs is the largest part, counting what has no owner as a part. */
function backlog({ open, now }: ReportData, { overdue }: Measures): string {
  if (overdue === 0) return 'Nothing is overdue today.';
  const owned = open.filter((item) => item.owner !== null && isOverdue(item, now));
  const unowned = overdue - owned.length;
  const [most, next] = byOwner(owned).sort((a, b) => b.items.length - a.items.length);
  const isLargest = most && most.items.length > Math.max(unowned, next?.items.length ?? 0);
  return [
    `${percent(overdue / open.length)} of what is open today is overdue.`,
    isLargest &&
      `The largest part is with ${most.owner}: ${number(most.items.length)} of ${count(overdue, 'finding')}.`,
    unowned > 0 &&
      `No owner has been named for ${number(unowned)} of the ${count(overdue, 'overdue finding')}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function decided({ items }: ReportData, state: 'accepted' | 'dismissed'): { all: number; urgent: number } {
  const all = items.filter((item) => item.state === state);
  return { all: all.length, urgent: all.filter(({ band }) => band === 'ACT').length };
}

function setAside(data: ReportData): (string | false)[] {
  const [accepted, dismissed] = [decided(data, 'accepted'), decided(data, 'dismissed')];
  return [
    accepted.all > 0
      ? `We have chosen to accept the risk of ${count(accepted.all, 'further finding')}, of which ${is(accepted.urgent)} urgent.`
      : 'No risk is formally accepted.',
    dismissed.all > 0 &&
      `We have dismissed ${count(dismissed.all, 'finding')} as mistaken or not affecting us, of which ${number(dismissed.urgent)} would otherwise be urgent. Dismissed findings count in no other figure here.`,
  ];
}

async function requests(data: ReportData, { act, overdue }: Measures): Promise<Block> {
  const { fixes } = await data.plan(data.open, FIRST_FIXES);
  const unowned = data.open.filter(({ owner }) => owner === null).length;
  const dismissed = decided(data, 'dismissed').urgent;
  const { lapsed, never } = scanRecencyOf(data);
  const unscanned = lapsed.length + never.length;
  return list(
    fixes.length > 0 &&
      `A date for the first ${fixes.length === 1 ? 'fix' : count(fixes.length, 'fix', 'fixes')} of the remediation roadmap, which would remove ${percent(shareOfRisk(fixes))} of the measured risk.`,
    act > 0 &&
      `Confirmation, by a new scan or test, that the urgent work is done (${count(act, 'finding')}).`,
    overdue > 0 &&
      `A decision on what is overdue (${count(overdue, 'finding')}): fix it, or accept the risk in writing.`,
    dismissed > 0 &&
      `A second opinion on the urgent findings that were dismissed (${count(dismissed, 'finding')}).`,
    unowned > 0 && `A named owner for the work that has none (${count(unowned, 'finding')}).`,
    unscanned > 0 && `A scan of everything that lacks a recent one (${count(unscanned, 'asset')}).`,
    'This report again at the next meeting, for comparison.',
  );
}
