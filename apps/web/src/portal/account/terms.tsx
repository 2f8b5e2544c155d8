import { List } from '@mantine/core';
import type { ReactNode } from 'react';
import { day } from '../../shared/format';
import { Page, Panel } from '../../shared/page';
import { api, useSession } from '../api';

export function Terms(): ReactNode {
  const notice = api.useQuery('get', '/v1').data?.notice;
  return (
    <List size="sm" spacing={6} maw={760} listStyleType="disc">
      <List.Item>Keep your keys secret. Every call made with one counts as yours.</List.Item>
      <List.Item>Stay within your tier’s limits, which count all of your keys together.</List.Item>
      <List.Item>
        Scores are advice, worked out from public sources that can be late or wrong. They come with no
        warranty.
      </List.Item>
      <List.Item>The data stays under its publishers’ terms. {notice}</List.Item>
      <List.Item>
        This server keeps your address, and 30 days of call counts by route. Its operator can revoke your
        keys.
      </List.Item>
    </List>
  );
}

export function TermsPage(): ReactNode {
  const acceptedAt = useSession().account?.terms_accepted_at;
  return (
    <Page
      title="API terms"
      about={
        acceptedAt ? `You accepted them on ${day(acceptedAt)}.` : 'You accept them before your first key.'
      }
    >
      <Panel>
        <Terms />
      </Panel>
    </Page>
  );
}
