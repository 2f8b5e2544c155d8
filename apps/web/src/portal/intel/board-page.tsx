import { Alert, Box, Group, Paper, SegmentedControl, SimpleGrid, Text, TextInput } from '@mantine/core';
import { Hourglass, Search } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { BAND_SCORES, BandBadge, BANDS } from '../../shared/band';
import { count, percent, plural } from '../../shared/format';
import { ApiError } from '../../shared/http';
import { PageLink } from '../../shared/links';
import { Page, Panel } from '../../shared/page';
import { UrlPager } from '../../shared/pager';
import { Rows } from '../../shared/rows';
import { Empty, Loaded } from '../../shared/states';
import { Note } from '../../shared/status';
import { useUrlState } from '../../shared/url-state';
import { api, COUNTED, type Schemas } from '../api';
import { Signs } from './signs';

type Board = Schemas['Board'];

const PAGE_SIZE = 25;

export function BoardPage(): ReactNode {
  const query = api.useQuery('get', '/v1/board', undefined, COUNTED);
  const { data } = query;
  const error: unknown = query.error;
  return (
    <Page
      title="Board"
      about={
        data &&
        `${plural(data.total, 'CVE')} by their TRIS ${data.tris_version} score, published on ${data.board_date}.`
      }
    >
      {error instanceof ApiError && error.status === 404 ? (
        <Panel>
          <Empty icon={Hourglass} title="There is no board yet">
            It is published when this server finishes its first sync. Come back in a few minutes.
          </Empty>
        </Panel>
      ) : (
        <Loaded query={query} rows={10}>
          {(board) => (
            <>
              {board.tris_version_changed && (
                <Alert color="yellow">
                  This board is scored by a new formula, TRIS {board.tris_version}, which moves scores with no
                  new threat.
                </Alert>
              )}
              {board.epss_model_changed && (
                <Alert color="yellow">
                  EPSS has a new model since the last board, which moves scores with no new threat.
                </Alert>
              )}
              <BandCounts {...board} />
              <ActBand {...board} />
            </>
          )}
        </Loaded>
      )}
    </Page>
  );
}

function BandCounts({ bands, total }: Board): ReactNode {
  return (
    <SimpleGrid cols={{ base: 2, md: 4 }}>
      {BANDS.map((band) => (
        <Paper key={band} withBorder p="md">
          <BandBadge band={band} />
          <Text fz={26} fw={700}>
            {count(bands[band])}
          </Text>
          <Note>
            Scores {BAND_SCORES[band]} · {percent(total === 0 ? null : bands[band] / total)}
          </Note>
        </Paper>
      ))}
    </SimpleGrid>
  );
}

function ActBand({ act }: Board): ReactNode {
  const url = useUrlState();
  const [typed, setTyped] = useState(url.get('q') ?? '');
  const order = url.oneOf('order', ['kev']) ?? 'score';
  const wanted = typed.toLowerCase().split(/\s+/);
  const rows = act.filter(({ id, summary, products }) => {
    const text = [id, summary, ...products].join(' ').toLowerCase();
    return wanted.every((word) => text.includes(word));
  });
  if (order === 'kev') rows.sort((a, b) => (b.kev_date_added ?? '').localeCompare(a.kev_date_added ?? ''));
  return (
    <Panel
      flush
      title="Act on these first"
      hint="The whole ACT band. These scores know nothing of your assets."
      actions={
        <Group gap="xs">
          <SegmentedControl
            size="xs"
            aria-label="Order"
            value={order}
            onChange={(value) => url.set({ order: value === 'kev' ? value : null })}
            data={[
              { value: 'score', label: 'Highest score' },
              { value: 'kev', label: 'Newest in KEV' },
            ]}
          />
          <TextInput
            size="xs"
            aria-label="Filter the board"
            placeholder="Product, id or words"
            leftSection={<Search size={14} />}
            value={typed}
            onChange={({ target }) => {
              setTyped(target.value);
              url.set({ q: target.value });
            }}
          />
        </Group>
      }
    >
      {rows.length === 0 ? (
        <Empty
          title="No such CVE in the ACT band"
          action={<PageLink to="/lookup">Look up any CVE</PageLink>}
        />
      ) : (
        <Rows
          label="The ACT band"
          minWidth={820}
          rows={rows.slice((url.page - 1) * PAGE_SIZE, url.page * PAGE_SIZE)}
          keyOf={({ id }) => id}
          columns={[
            [
              'CVE',
              ({ rank, id, products, summary }) => (
                <Box maw={680}>
                  <Text span inherit c="dimmed" mr={6}>
                    {count(rank)}.
                  </Text>
                  <PageLink to={`/lookup/${id}`} fw={600} mr="xs">
                    {id}
                  </PageLink>
                  {products[0]}
                  <Text size="xs" c="dimmed" lineClamp={1}>
                    {summary}
                  </Text>
                </Box>
              ),
            ],
            ['Score', (cve) => <BandBadge band={cve.tris_band} score={cve.tris_baseline} />],
            ['Evidence', (cve) => <Signs cve={cve} />],
            [
              'In KEV since',
              ({ kev_date_added }) => (
                <span style={{ whiteSpace: 'nowrap' }}>{kev_date_added ?? 'Not listed'}</span>
              ),
            ],
            ['EPSS', ({ epss_score }) => percent(epss_score), 'right'],
            ['CVSS', ({ cvss_score }) => cvss_score?.toFixed(1) ?? 'unknown', 'right'],
          ]}
        />
      )}
      <UrlPager total={rows.length} size={PAGE_SIZE} />
    </Panel>
  );
}
