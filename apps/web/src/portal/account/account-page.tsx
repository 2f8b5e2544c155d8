import { SimpleGrid, Text, Textarea } from '@mantine/core';
import type { ReactNode } from 'react';
import { count, day } from '../../shared/format';
import { LicenceForm } from '../../shared/licence-form';
import { PageLink } from '../../shared/links';
import { Facts, Page, Panel } from '../../shared/page';
import { type Account, client, useSession } from '../api';

function licenceOf({ licence_tier, licence_expires_at }: Account): string {
  if (!licence_tier) return 'None';
  if (!licence_expires_at) return 'In force';
  return `${Date.parse(licence_expires_at) < Date.now() ? 'Ended on' : 'In force until'} ${day(licence_expires_at)}`;
}

export function AccountPage({ account }: { account: Account }): ReactNode {
  const { takes_licences } = useSession();
  const { terms_accepted_at: acceptedAt } = account;
  return (
    <Page title="Licence" about="A licence raises your tier until the end of its last day.">
      <SimpleGrid cols={{ base: 1, md: 2 }}>
        <Panel title="Your account">
          <Facts
            rows={[
              ['Address', account.email],
              ['Tier', <PageLink to="/tiers">{account.tier_name}</PageLink>],
              [
                'Limits',
                `${count(account.limit_per_day)} calls a day, ${count(account.rate_per_min)} a minute`,
              ],
              ['Licence', licenceOf(account)],
              ['Add-ons', account.entitlements.join(', ')],
              [
                'Terms',
                <PageLink to="/terms">
                  {acceptedAt ? `Accepted on ${day(acceptedAt)}` : 'Not accepted yet'}
                </PageLink>,
              ],
              ['Password', <PageLink to="/forgot-password">Choose a new one</PageLink>],
            ]}
          />
        </Panel>
        <Panel title="Apply a licence">
          {takes_licences ? (
            <LicenceForm
              key={account.licence_expires_at}
              send={(licence, keep_higher) =>
                client.POST('/account/licence', { body: { licence, keep_higher } })
              }
            >
              {(field) => (
                <Textarea
                  label="Licence"
                  description={`It must be made out to ${account.email}.`}
                  rows={4}
                  required
                  {...field('licence')}
                />
              )}
            </LicenceForm>
          ) : (
            <Text size="sm" c="dimmed">
              This server takes no licences. For a higher tier, ask whoever runs it.
            </Text>
          )}
        </Panel>
      </SimpleGrid>
    </Page>
  );
}
