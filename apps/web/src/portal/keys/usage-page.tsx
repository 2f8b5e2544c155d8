import { BarChart } from '@mantine/charts';
import { Code, Progress, SimpleGrid, Text } from '@mantine/core';
import { ChartColumn } from 'lucide-react';
import type { ReactNode } from 'react';
import { count, day, percent } from '../../shared/format';
import { PageLink } from '../../shared/links';
import { Page, Panel } from '../../shared/page';
import { Rows } from '../../shared/rows';
import { Empty, Loaded } from '../../shared/states';
import { Note } from '../../shared/status';
import { api, type Schemas } from '../api';

type Usage = Schemas['AccountUsage'];

const DAYS = 30;

export default function UsagePage(): ReactNode {
  const query = api.useQuery('get', '/account/usage', undefined, { refetchInterval: 3000 });
  return (
    <Page
      title="Usage"
      about="All of your keys together. A day ends at 00:00 UTC, and refused calls do not count."
    >
      <Loaded query={query}>
        {(usage) => (
          <>
            <SimpleGrid cols={{ base: 1, sm: 2, lg: 4 }}>
              <Meter title="Calls today" used={usage.today.used} limit={usage.today.limit_per_day} />
              <Meter
                title="List records today"
                used={usage.today.list_records_used}
                limit={usage.today.list_records_per_day}
              />
              <Meter
                title="Website lookups today"
                used={usage.today.website_lookups_used}
                limit={usage.today.website_lookups_per_day}
              />
              <Panel title="Rate limit">
                <Figure value={usage.rate_per_min}>calls a minute</Figure>
                <PageLink to="/tiers">Compare the tiers</PageLink>
              </Panel>
            </SimpleGrid>
            <History {...usage} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Figure({ value, children }: { value: number; children: ReactNode }): ReactNode {
  return (
    <Text c="dimmed" size="sm" mb={6}>
      <Text span fz={26} fw={700} c="var(--mantine-color-text)">
        {count(value)}
      </Text>{' '}
      {children}
    </Text>
  );
}

function Meter({ title, used, limit }: { title: string; used: number; limit: number | null }): ReactNode {
  return (
    <Panel title={title}>
      <Figure value={used}>{limit === null ? 'with no limit' : `of ${count(limit)}`}</Figure>
      {limit !== null && (
        <Progress
          mt="sm"
          value={(100 * used) / limit}
          color={used >= limit * 0.9 ? 'red' : undefined}
          aria-label={title}
        />
      )}
    </Panel>
  );
}

function callsBy(usage: Usage['usage'], field: 'day' | 'route'): Map<string, number> {
  const sums = new Map<string, number>();
  for (const row of usage) sums.set(row[field], (sums.get(row[field]) ?? 0) + row.calls);
  return sums;
}

function History({ usage, today }: Usage): ReactNode {
  if (usage.length === 0)
    return (
      <Panel>
        <Empty
          icon={ChartColumn}
          title={`No calls in the last ${DAYS} days`}
          action={<PageLink to="/keys">Go to your keys</PageLink>}
        >
          A call made with one of your keys shows here within seconds.
        </Empty>
      </Panel>
    );
  const byDay = callsBy(usage, 'day');
  const days = Array.from({ length: DAYS }, (_, index) => {
    const date = day(new Date(Date.parse(today.day) - (DAYS - 1 - index) * 86_400_000).toISOString());
    return { date: date.slice(5), Calls: byDay.get(date) ?? 0 };
  });
  const limit = today.limit_per_day;
  const peak = Math.max(...byDay.values());
  // Far below the limit, a scale that reached it would flatten every bar.
  const reachesLimit = peak >= limit / 20;
  return (
    <>
      <Panel title={`Calls in the last ${DAYS} days`}>
        <Note>
          The busiest day used {percent(peak / limit)} of the daily limit of {count(limit)}.
        </Note>
        <BarChart
          h={240}
          mt="md"
          data={days}
          dataKey="date"
          series={[{ name: 'Calls', color: 'brand.5' }]}
          valueFormatter={count}
          xAxisProps={{ minTickGap: 24 }}
          yAxisProps={{ allowDecimals: false, domain: [0, reachesLimit ? Math.max(limit, peak) : 'auto'] }}
          referenceLines={
            reachesLimit
              ? [{ y: limit, label: 'Daily limit', color: 'red', labelPosition: 'insideTopLeft' }]
              : []
          }
        />
      </Panel>
      <Panel flush title="By route">
        <Rows
          label="Calls by route"
          minWidth={0}
          rows={[...callsBy(usage, 'route')].sort(([, a], [, b]) => b - a)}
          keyOf={([route]) => route}
          columns={[
            ['Route', ([route]) => <Code>{route}</Code>],
            [`Calls in ${DAYS} days`, ([, calls]) => count(calls), 'right'],
          ]}
        />
      </Panel>
    </>
  );
}
