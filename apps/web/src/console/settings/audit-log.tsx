import { Code, Group, Text } from '@mantine/core';
import { keepPreviousData } from '@tanstack/react-query';
import { ScrollText } from 'lucide-react';
import type { ReactNode } from 'react';
import { dayAndTime, someOf } from '../../shared/format';
import { Panel } from '../../shared/page';
import { UrlPager } from '../../shared/pager';
import { Rows } from '../../shared/rows';
import { Empty, Loaded } from '../../shared/states';
import { Note } from '../../shared/status';
import { useUrlState } from '../../shared/url-state';
import { inPageWords, labelOf } from '../../shared/wording';
import { api, type Schemas, withQuery } from '../api';
import { DownloadButton } from '../download-button';
import { PeriodInputs, UrlInput } from '../reports/scope';

const PAGE_SIZE = 50;

export function AuditLog(): ReactNode {
  const url = useUrlState();
  const filter = { q: url.get('q'), actor: url.get('actor'), from: url.get('from'), to: url.get('to') };
  const query = { ...filter, limit: PAGE_SIZE, offset: (url.page - 1) * PAGE_SIZE };
  const log = api.useQuery('get', '/api/audit', { params: { query } }, { placeholderData: keepPreviousData });
  return (
    <>
      <Group gap="xs" align="flex-end">
        <UrlInput name="q" label="Search" placeholder="A CVE, a name or any words" />
        <UrlInput name="actor" label="Who" placeholder="Anyone" />
        <PeriodInputs />
        <DownloadButton size="xs" ml="auto" path={withQuery('/api/export/audit', filter)}>
          Export
        </DownloadButton>
      </Group>
      <Panel flush>
        <Loaded query={log} rows={8}>
          {({ entries, total }) => (
            <>
              {entries.length === 0 ? (
                <Empty icon={ScrollText} title="No entries">
                  {Object.values(filter).some(Boolean)
                    ? 'Try fewer filters.'
                    : 'Every change that anyone makes will be listed here.'}
                </Empty>
              ) : (
                <Rows
                  label="Audit log"
                  minWidth={860}
                  rows={entries}
                  keyOf={({ id }) => id}
                  columns={[
                    ['When', ({ at }) => <span style={{ whiteSpace: 'nowrap' }}>{dayAndTime(at)}</span>],
                    ['Who', ({ actor }) => actor],
                    ['Action', ({ action }) => <Code>{action}</Code>],
                    [
                      'Subject',
                      ({ subject, reason, after }) => (
                        <>
                          {subject}
                          <Note>{cvesIn(after)}</Note>
                          <Note>{reason}</Note>
                        </>
                      ),
                    ],
                    ['Change', (entry) => <Change {...entry} />],
                  ]}
                />
              )}
              <UrlPager total={total} size={PAGE_SIZE} />
            </>
          )}
        </Loaded>
      </Panel>
    </>
  );
}

function cvesIn(values: Record<string, unknown> | null): string {
  const cveIds = values?.['cveIds'];
  return Array.isArray(cveIds) && cveIds.length > 0 ? someOf(cveIds.map(String)) : '';
}

function shown(value: unknown): string {
  if (value == null || (Array.isArray(value) && value.length === 0)) return 'none';
  return typeof value === 'string' ? inPageWords(value) : JSON.stringify(value);
}

function Change(entry: Schemas['AuditEntry']): ReactNode {
  const before: Record<string, unknown> = entry.before ?? {};
  const after: Record<string, unknown> = entry.after ?? {};
  const lines = Object.keys({ ...before, ...after })
    .filter((name) => shown(before[name]) !== shown(after[name]))
    .map(
      (name) =>
        `${labelOf(name)}: ${[entry.before && shown(before[name]), entry.after && shown(after[name])].filter(Boolean).join(' → ')}`,
    );
  const all = lines.join('\n');
  const text = (
    <Text size="xs" maw={420} style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>
      {all}
    </Text>
  );
  if (lines.length <= 2 && all.length < 140) return text;
  return (
    <details>
      <Text component="summary" size="xs" style={{ cursor: 'pointer' }} py={4}>
        Show the values
      </Text>
      {text}
    </details>
  );
}
