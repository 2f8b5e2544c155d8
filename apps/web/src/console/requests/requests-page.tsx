import { Stamp } from 'lucide-react';
import type { ReactNode } from 'react';
import { Page, Panel } from '../../shared/page';
import { Pager } from '../../shared/pager';
import { Empty, Loaded } from '../../shared/states';
import { useUrlState } from '../../shared/url-state';
import { api } from '../api';
import { ChoiceFilter } from '../filters';
import { FindingDrawer } from '../findings/finding-drawer';
import { RequestRow } from './request-row';

const PAGE_SIZE = 25;
const STATES = { '': 'Pending', approved: 'Approved', rejected: 'Rejected' };

export default function RequestsPage(): ReactNode {
  const url = useUrlState();
  const state = url.oneOf('state', ['approved', 'rejected'] as const) ?? 'pending';
  const query = { state, limit: PAGE_SIZE, offset: (url.page - 1) * PAGE_SIZE } as const;
  const list = api.useQuery('get', '/api/requests', { params: { query } });
  return (
    <Page
      title="Requests"
      about="A finding stays as it is until an admin approves the request. Nobody approves their own."
      actions={<ChoiceFilter name="state" label="State" choices={STATES} />}
    >
      <Panel flush>
        <Loaded query={list}>
          {({ total, requests }) => (
            <>
              {total === 0 && (
                <Empty icon={Stamp} title={`No request is ${state}`}>
                  One is made when someone who needs approval accepts a risk, dismisses an urgent finding or
                  puts one off.
                </Empty>
              )}
              {requests.map((request) => (
                <RequestRow key={request.id} request={request} />
              ))}
              <Pager
                total={total}
                size={PAGE_SIZE}
                page={url.page}
                onChange={(page) => url.set({ page })}
                loaded={!list.isFetching}
              />
            </>
          )}
        </Loaded>
      </Panel>
      <FindingDrawer />
    </Page>
  );
}
