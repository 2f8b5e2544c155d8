import { keepPreviousData } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { AskFirst } from '../../shared/ask-first';
import { count } from '../../shared/format';
import { Panel } from '../../shared/page';
import { Pager } from '../../shared/pager';
import { Rows } from '../../shared/rows';
import { Loaded } from '../../shared/states';
import { api, client, type Schemas } from '../api';
import { When } from '../cells';
import { useSession } from '../session';

const PAGE_SIZE = 5;

export function PastInventories(): ReactNode {
  const { can } = useSession();
  const [page, setPage] = useState(1);
  const query = { limit: PAGE_SIZE, offset: (page - 1) * PAGE_SIZE };
  const list = api.useQuery(
    'get',
    '/api/assets/inventories',
    { params: { query } },
    { placeholderData: keepPreviousData },
  );
  if (list.isPending || list.data?.total === 0) return null;
  return (
    <Panel title="Past inventories" hint="They are undone in order, the latest first." flush>
      <Loaded query={list}>
        {({ total, inventories }) => (
          <>
            <Rows
              label="Past inventories"
              rows={inventories}
              keyOf={({ id }) => id}
              columns={[
                ['Inventory', ({ filename }) => filename],
                ['New assets', ({ created }) => count(created), 'right'],
                ['Changed assets', ({ updated }) => count(updated), 'right'],
                ['Uploaded', ({ uploadedAt }) => <When time={uploadedAt} />],
                [
                  'Actions',
                  (past) => can('triage') && page === 1 && past === inventories[0] && <Undo past={past} />,
                  'right',
                ],
              ]}
            />
            {total > PAGE_SIZE && <Pager total={total} size={PAGE_SIZE} page={page} onChange={setPage} />}
          </>
        )}
      </Loaded>
    </Panel>
  );
}

function Undo({ past: { id, filename } }: { past: Schemas['PastInventory'] }): ReactNode {
  return (
    <AskFirst
      action="Undo"
      question={`Undo ${filename}?`}
      onConfirm={() => client.DELETE('/api/assets/inventories/{id}', { params: { path: { id } } })}
    >
      Its assets get back the owner, tags and context that they had, and those that only it named are removed.
      Whatever has been edited or scanned since then stays.
    </AskFirst>
  );
}
