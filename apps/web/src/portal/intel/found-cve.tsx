import { Group, SimpleGrid, Spoiler, Stack, Text } from '@mantine/core';
import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { BandBadge } from '../../shared/band';
import { GRANTS, REQUIRES } from '../../shared/chain-words';
import { count, percent, words } from '../../shared/format';
import { ApiError } from '../../shared/http';
import { LayersChart } from '../../shared/layers-chart';
import { OutsideLink } from '../../shared/links';
import { Facts, Panel } from '../../shared/page';
import { Empty, Loaded } from '../../shared/states';
import { Note } from '../../shared/status';
import { api, COUNTED, type Schemas } from '../api';
import { Signs } from './signs';

type Lookup = Schemas['Lookup'];

export function Found({ id }: { id: string }): ReactNode {
  const query = api.useQuery('get', '/v1/lookup/{id}', { params: { path: { id } } }, COUNTED);
  const error: unknown = query.error;
  if (error instanceof ApiError && [400, 404].includes(error.status))
    return (
      <Panel>
        <Empty icon={SearchX} title={error.status === 404 ? error.message : 'That is not a CVE id'}>
          An id looks like CVE-2021-44228. One that was published today may come with the next sync.
        </Empty>
      </Panel>
    );
  return (
    <Loaded query={query} rows={8}>
      {({ cve, description, chain, actors, layers, reasoning }) => (
        <>
          <Panel>
            <Group gap="xs" mb="xs">
              <BandBadge band={cve.tris_band} score={cve.tris_baseline} />
              <Signs cve={cve} />
              {cve.status === 'rejected' && <b>This CVE was rejected.</b>}
            </Group>
            <Spoiler maxHeight={130} showLabel="Read all of it" hideLabel="Show less">
              <Text size="sm" style={{ whiteSpace: 'pre-line', overflowWrap: 'anywhere' }}>
                {description || cve.summary}
              </Text>
            </Spoiler>
          </Panel>
          <SimpleGrid cols={{ base: 1, md: 2 }}>
            <Panel
              title="Why this score"
              hint="Exposure and business are 0 here, because they depend on your asset."
            >
              <LayersChart layers={layers} band={cve.tris_band} />
              <Text size="sm" mt="md">
                {reasoning}
              </Text>
            </Panel>
            <Panel title="Facts">
              <Facts
                rows={[
                  [
                    'CVSS',
                    cve.cvss_score === null ? (
                      'unknown'
                    ) : (
                      <>
                        {cve.cvss_score.toFixed(1)}
                        <Note>{cve.cvss_vector}</Note>
                      </>
                    ),
                  ],
                  [
                    'EPSS',
                    cve.epss_score === null
                      ? 'unknown'
                      : `${percent(cve.epss_score)} chance of exploitation in 30 days`,
                  ],
                  ['CISA KEV', cve.is_kev ? `Listed on ${cve.kev_date_added}` : 'Not listed'],
                  [
                    'Reported exploited by',
                    cve.exploited_reports
                      ?.map(({ source, date_added }) => `${source}, since ${date_added}`)
                      .join('; '),
                  ],
                  ['Weaknesses', cve.cwe_ids.join(', ')],
                  ['Attacker needs', chain.requires ? words(REQUIRES[chain.requires]) : 'unknown'],
                  ['Attacker gains', words(chain.grants.map((grant) => GRANTS[grant]).join(', '))],
                  [
                    'Products',
                    cve.products.join(', ') +
                      (cve.products_total > cve.products.length
                        ? ` and ${count(cve.products_total - cve.products.length)} more`
                        : ''),
                  ],
                  [
                    'Coverage',
                    cve.coverage && <OutsideLink href={cve.coverage.url}>{cve.coverage.title}</OutsideLink>,
                  ],
                ]}
              />
            </Panel>
          </SimpleGrid>
          <Actors actors={actors} />
        </>
      )}
    </Loaded>
  );
}

function Actors({ actors }: Pick<Lookup, 'actors'>): ReactNode {
  return (
    <Panel title="Who has used it">
      {actors.length === 0 && <Note>None of our sources documents its use by a named actor.</Note>}
      <Spoiler maxHeight={300} showLabel={`Show all ${actors.length}`} hideLabel="Show fewer">
        <Stack gap="xs">
          {actors.map((actor) => (
            <div key={actor.actor_id}>
              <b>{actor.actor_name}</b> · <OutsideLink href={actor.ref_url}>{actor.source}</OutsideLink>
              <Note>{actor.evidence}</Note>
            </div>
          ))}
        </Stack>
      </Spoiler>
    </Panel>
  );
}
