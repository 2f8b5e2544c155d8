import { Badge, Button, Text } from '@mantine/core';
import { Check, Minus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { count, words } from '../../shared/format';
import { OutsideLink } from '../../shared/links';
import { Page, Panel } from '../../shared/page';
import { Rows } from '../../shared/rows';
import { Loaded } from '../../shared/states';
import { Note } from '../../shared/status';
import { api, type Schemas, useSession } from '../api';

type Tier = Schemas['TierOffer'];
type Line = [name: string, about: string, cell: (tier: Tier) => ReactNode];

const limit = (value: number | null): string => (value === null ? 'No limit' : count(value));

const LIMITS: Line[] = [
  ['Calls a day', 'Across all of your keys', (tier) => <b>{count(tier.limit_per_day)}</b>],
  ['Calls a minute', '', (tier) => count(tier.rate_per_min)],
  ['List records a day', 'Rows returned by the CVE list', (tier) => limit(tier.list_records_per_day)],
  ['Rows a page', '', (tier) => count(tier.max_page_size)],
  ['Days of changes', 'How far back “since” reaches', (tier) => limit(tier.since_days)],
  [
    'Website lookups a day',
    'The board and lookups on these pages',
    (tier) => count(tier.website_lookups_per_day),
  ],
  ['Active keys', '', (tier) => count(tier.active_keys)],
];

const FEATURES: Record<string, [name: string, about: string]> = {
  heuristic_actors: ['Likely actors', 'Matched by product or technique'],
  chain_resolution: ['Chain resolution', 'Attack paths through a set of CVEs'],
  validated_chains: ['Validated chains', 'Chains with a published source'],
  contextual_tris: ['Scores in context', 'For an asset’s exposure and value'],
  bulk_snapshots: ['Bulk snapshots', 'The whole catalog as files'],
  score_history: ['Score history', 'Each day on which a CVE changed'],
  webhooks: ['Webhooks', 'When CVEs enter the ACT band'],
  offensive_addon: ['Offensive add-on', 'Granted separately by the operator'],
};

function featureLine(feature: string): Line {
  const [name, about] = FEATURES[feature] ?? [words(feature), ''];
  return [
    name,
    about,
    ({ features }) =>
      features.includes(feature) ? (
        <Check size={17} color="var(--good-text)" role="img" aria-label="Included" />
      ) : (
        <Minus size={15} color="var(--monitor)" role="img" aria-label="Not included" />
      ),
  ];
}

export function TiersPage(): ReactNode {
  const { account, takes_licences } = useSession();
  const query = api.useQuery('get', '/v1');
  const standing: Line[] = account
    ? [['Your tier', '', ({ id }) => id === account.tier && <Badge miw="max-content">Current</Badge>]]
    : [];
  return (
    <Page
      title="Tiers"
      about="Every tier has the scores with their reasons, KEV, EPSS, documented actors and the board."
      actions={
        (!account || takes_licences) && (
          <Button component={Link} to={account ? '/licence' : '/sign-up'}>
            {account ? 'Apply a licence' : 'Create an account'}
          </Button>
        )
      }
    >
      <Loaded query={query} rows={10}>
        {({ tiers, upgrade_url }) => (
          <>
            <Panel flush>
              <Rows<Line>
                label="Tiers"
                minWidth={760}
                rows={[...standing, ...LIMITS, ...(tiers.at(-1)?.features ?? []).map(featureLine)]}
                keyOf={([name]) => name}
                columns={[
                  [
                    'What you get',
                    ([name, about]) => (
                      <>
                        {name}
                        <Note>{about}</Note>
                      </>
                    ),
                  ],
                  ...tiers.map((tier): [string, (line: Line) => ReactNode, 'right'] => [
                    tier.name,
                    ([, , cell]) => cell(tier),
                    'right',
                  ]),
                ]}
              />
            </Panel>
            <Text size="sm">
              An account starts on {tiers[0]?.name}.{' '}
              {upgrade_url.endsWith('/tiers') ? (
                'For a higher tier, ask whoever runs this server.'
              ) : (
                <OutsideLink href={upgrade_url}>Get a higher tier</OutsideLink>
              )}
            </Text>
          </>
        )}
      </Loaded>
    </Page>
  );
}
