import { groupBy } from '@trisage/collections';
import type { AssetPathsView } from '@trisage/local/assets';
import type { ActorExposure, AttackPaths } from '../data/threat-reader';
import { column, paragraph, subheading, table } from '../document/blocks';
import type { Block, Cell } from '../document/document';
import { clipped, count, some } from '../document/text';

const MOST_PATHS = 3;

type Path = AssetPathsView['paths'][number];

export function assetStory(
  { asset, on, total, paths, bestFix }: AttackPaths['exposed'][number],
  actors: ActorExposure[],
): Block[] {
  const users = actors.filter(({ assets }) => assets.includes(on)).map(({ name }) => name);
  // Two CVEs that are in several packages make many paths that read alike.
  const unlike = [...groupBy(paths, ({ reason }) => reason).values()].flatMap((alike) => alike.slice(0, 1));
  return [
    subheading(clipped(asset, 160)),
    paragraph(
      `It has ${count(total, 'derived path')}.`,
      on.context.internet_facing === true && 'It faces the internet.',
      on.owner !== null && `Its owner is ${on.owner}.`,
      users.length > 0 && `Its open CVEs have been used by ${some(users, 5)}.`,
      bestFix && `One fix would break ${count(bestFix.pathsBroken, 'path')}: ${clipped(bestFix.action, 220)}`,
    ),
    ...table<Path>(
      unlike,
      [
        column('Step 1: the way in', 1, ({ entry }) => stepCell(entry)),
        column('Step 2: going further', 1, ({ escalation }) => stepCell(escalation)),
        column('Why they fit', 1, ({ reason }) => reason),
      ],
      { empty: 'None is listed.', total, most: MOST_PATHS, rest: `More are at /api/assets/${on.id}/paths.` },
    ),
  ];
}

function stepCell({ cveId, title, location }: Path['entry']): Cell {
  return {
    text: cveId,
    tone: 'plain',
    details: [clipped(title, 160), clipped(location, 100)].filter(Boolean),
  };
}
