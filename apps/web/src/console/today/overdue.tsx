import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { count } from '../../shared/format';
import { PageLink } from '../../shared/links';
import { Panel } from '../../shared/page';
import { Empty, Loaded } from '../../shared/states';
import { api } from '../api';
import { useNow } from '../findings/finding-filters';
import { FindingRow } from './finding-row';

export function Overdue(): ReactNode {
  const list = api.useQuery('get', '/api/findings', { params: { query: { dueBefore: useNow(), limit: 5 } } });
  const all = list.data?.total ? (
    <PageLink to="/findings?overdue=1">All {count(list.data.total)}</PageLink>
  ) : null;
  return (
    <Panel
      title="Overdue"
      hint="Open findings past their deadline, the highest score first."
      actions={all}
      flush
    >
      <Loaded query={list}>
        {({ findings }) =>
          findings.length === 0 ? (
            <Empty icon={CircleCheck} title="Nothing is overdue" />
          ) : (
            findings.map((finding) => <FindingRow key={finding.id} finding={finding} />)
          )
        }
      </Loaded>
    </Panel>
  );
}
