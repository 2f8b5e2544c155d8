import { AreaChart } from '@mantine/charts';
import { SegmentedControl } from '@mantine/core';
import { keepPreviousData } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { count, day } from '../../shared/format';
import { Panel } from '../../shared/page';
import { Loaded } from '../../shared/states';
import { api } from '../api';

const PERIODS = ['30', '90', '365'].map((value) => ({ value, label: `${value} d` }));

const SERIES = [
  { name: 'open', label: 'Open', color: 'brand.5' },
  { name: 'fixed', label: 'Fixed in this period', color: 'teal.6', strokeDasharray: '5 3' },
];

export default function Burndown(): ReactNode {
  const [period, setPeriod] = useState('30');
  const from = day(new Date(Date.now() - Number(period) * 86_400_000).toISOString());
  const burndown = api.useQuery(
    'get',
    '/api/metrics/burndown',
    { params: { query: { from } } },
    { placeholderData: keepPreviousData },
  );
  return (
    <Panel
      title="Burndown"
      hint="Findings at the end of each UTC day, by the dates of the scans rather than of the uploads."
      actions={
        <SegmentedControl size="xs" aria-label="Period" data={PERIODS} value={period} onChange={setPeriod} />
      }
    >
      <Loaded query={burndown} rows={6}>
        {({ days }) => (
          <AreaChart
            h={210}
            data={days.map(({ date, open, resolved }) => ({
              date,
              open,
              fixed: resolved - (days[0]?.resolved ?? 0),
            }))}
            dataKey="date"
            series={SERIES}
            curveType="stepAfter"
            withDots={false}
            withLegend
            legendProps={{ verticalAlign: 'bottom' }}
            valueFormatter={count}
            xAxisProps={{
              minTickGap: 50,
              tickFormatter: (date: string) => (period === '365' ? date : date.slice(5)),
            }}
            yAxisProps={{ width: 'auto', allowDecimals: false, padding: { top: 8 } }}
          />
        )}
      </Loaded>
    </Panel>
  );
}
