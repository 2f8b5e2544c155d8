import { type ReactNode, useState } from 'react';
import { count, dayAndTime, words } from '../../shared/format';
import { Pager } from '../../shared/pager';
import { Rows } from '../../shared/rows';
import { Empty, Loaded } from '../../shared/states';
import { Note, Status } from '../../shared/status';
import { inPageWords } from '../../shared/wording';
import { api, type Schemas } from '../api';

const PAGE_SIZE = 20;
const TONES = { succeeded: 'good', running: 'waiting', failed: 'bad' } as const;

export function RunResult({ status, error, counts }: Schemas['ConnectorRun']): ReactNode {
  const effects = counts && [
    ...(['new', 'fixed', 'reopened', 'unchanged'] as const).map((name) => `${count(counts[name])} ${name}`),
    ...(counts.held > 0 ? [`${count(counts.held)} held until you confirm the import`] : []),
  ];
  return (
    <>
      <Status tone={TONES[status]}>{words(status)}</Status>
      {error && <Note>{inPageWords(error)}</Note>}
      <Note>{effects?.join(' · ') ?? (status === 'succeeded' && 'Nothing new to import')}</Note>
    </>
  );
}

export function ConnectorRuns({ id }: { id: number }): ReactNode {
  const [page, setPage] = useState(1);
  const params = { path: { id }, query: { limit: PAGE_SIZE, offset: (page - 1) * PAGE_SIZE } };
  const log = api.useQuery('get', '/api/connectors/{id}/runs', { params }, { refetchInterval: 5000 });
  return (
    <Loaded query={log}>
      {({ runs, total }) =>
        total === 0 ? (
          <Empty title="It has not run yet">Choose “Run now”, or wait for its schedule.</Empty>
        ) : (
          <>
            <Rows
              label="Runs"
              minWidth={520}
              rows={runs}
              keyOf={(run) => run.id}
              columns={[
                [
                  'Started',
                  ({ startedAt, startedBy }) => (
                    <>
                      {dayAndTime(startedAt)}
                      <Note>{startedBy ? `By ${startedBy}` : 'By itself'}</Note>
                    </>
                  ),
                ],
                [
                  'Result',
                  (run) => (
                    <>
                      <RunResult {...run} />
                      {run.warnings.map((warning) => (
                        <Note key={warning}>{inPageWords(warning)}</Note>
                      ))}
                    </>
                  ),
                ],
              ]}
            />
            <Pager total={total} size={PAGE_SIZE} page={page} onChange={setPage} />
          </>
        )
      }
    </Loaded>
  );
}
