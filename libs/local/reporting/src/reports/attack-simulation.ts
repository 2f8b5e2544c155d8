import type { FindingView } from '@trisage/finding-model';
import type { ReportData } from '../data/report-data';
import type { ActorExposure, AttackPaths } from '../data/threat-reader';
import { column, figures, lead, list, note, paragraph, table } from '../document/blocks';
import { barChart } from '../document/charts';
import type { Section } from '../document/document';
import { count, number, some } from '../document/text';
import { assetStory } from './asset-story';
import { ALL_FINDINGS, bandChart, placeCell, scoreCell, titleCell } from './parts';

export const NOTHING_EXECUTED =
  'Nothing was executed. No exploit was run and no host was contacted: these paths are derived from what each CVE is documented to require and to grant.';

const [MOST_EXPLOITED, MOST_ASSETS, MOST_ACTORS] = [25, 15, 40];

export async function attackSimulation(
  data: ReportData,
  paths: AttackPaths,
  actors: ActorExposure[],
): Promise<Section[]> {
  const { exposed, examined, candidates, unassessedCves } = paths;
  const total = exposed.reduce((sum, asset) => sum + asset.total, 0);
  const told = exposed.slice(0, MOST_ASSETS);
  const pathBars = told.map(({ asset, total: value }) => ({ label: asset, values: [value] }));
  const actorBars = actors.slice(0, 10).map(({ name, cveIds }) => ({ label: name, values: [cveIds.length] }));
  const exploited = data.open.filter(({ isKev }) => isKev);
  return [
    {
      heading: 'What an attacker could do',
      blocks: [
        lead(
          `${count(exploited.length, 'open finding is', 'open findings are')} known to be exploited.`,
          total > 0
            ? `On ${count(exposed.length, 'asset')}, one open finding could let an attacker in and another could take them further: ${count(total, 'such path')} in all.`
            : 'No path could be derived from the open findings, which does not show that there is none.',
          `${count(actors.length, 'threat actor is', 'threat actors are')} documented as using a CVE that is open here.`,
        ),
        figures(
          { label: 'Findings known to be exploited', value: number(exploited.length) },
          { label: 'Assets with a path', value: number(exposed.length) },
          { label: 'Derived paths', value: number(total) },
          { label: 'Documented actors', value: number(actors.length) },
        ),
        total > 0
          ? barChart(
              'Derived paths on each asset, riskiest first',
              [{ name: 'Paths', tone: 'plain' }],
              pathBars,
            )
          : bandChart(data.open),
      ],
    },
    {
      heading: 'Flaws that attackers already use',
      blocks: table<FindingView>(
        await data.views(exploited.slice(0, MOST_EXPLOITED)),
        [
          column('Priority', 1.15, scoreCell),
          column('Finding', 3.8, titleCell),
          column('Asset', 2.4, placeCell),
          column('Documented actors', 2.5, (finding) => some(usersOf(finding, actors), 4) || 'None named'),
        ],
        {
          empty: "No open finding names a CVE in CISA's catalogue.",
          total: exploited.length,
          rest: ALL_FINDINGS,
        },
      ),
    },
    {
      heading: 'Paths, asset by asset',
      blocks: [
        ...(told.length === 0 ? [paragraph('No path could be derived on any asset.')] : []),
        ...(told.length < exposed.length
          ? [note(`These are the ${told.length} riskiest of ${number(exposed.length)} assets with a path.`)]
          : []),
        ...told.flatMap((asset) => assetStory(asset, actors)),
      ],
    },
    {
      heading: 'Who is known to use these flaws',
      blocks: [
        ...(actors.some(({ cveIds }) => cveIds.length > 1)
          ? [
              barChart(
                'Open CVEs used by each of the leading actors',
                [{ name: 'CVEs', tone: 'plain' }],
                actorBars,
              ),
            ]
          : []),
        ...table(
          actors,
          [
            column('Actor', 2, ({ name, ransomware }) => ({
              text: name,
              details: ransomware ? ['ransomware'] : [],
            })),
            column('Open CVEs that it has used', 3, ({ cveIds }) => some(cveIds, 6)),
            column('On', 3, ({ assets }) =>
              some(
                assets.map(({ name }) => name),
                4,
              ),
            ),
            column('Says who', 2, ({ sources }) => some(sources, 4)),
          ],
          { empty: 'No source in the catalog links an actor to an open CVE.', most: MOST_ACTORS },
        ),
      ],
    },
    {
      heading: 'Limits of this analysis',
      blocks: [
        list(
          "A path joins two of one asset's open findings, in any band. Movement between assets, firewalls and other defences are not modelled.",
          "An actor's use of a CVE elsewhere is no evidence that it has attacked, or will attack, these assets.",
          examined < candidates &&
            `Only the ${number(examined)} riskiest of ${number(candidates)} assets that could have a path were examined. Filter by owner or tag for the others.`,
          unassessedCves > 0 &&
            `In ${count(unassessedCves, 'case')}, too little is known about an asset's open CVE to place it on a path.`,
        ),
      ],
    },
  ];
}

function usersOf({ cveIds }: FindingView, actors: ActorExposure[]): string[] {
  return actors.filter((actor) => actor.cveIds.some((id) => cveIds.includes(id))).map(({ name }) => name);
}
