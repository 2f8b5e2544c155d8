import { Button, Group, TextInput } from '@mantine/core';
import { Lock, Webhook } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { AskFirst } from '../../shared/ask-first';
import { ShownOnce } from '../../shared/copyable';
import { Form } from '../../shared/form';
import { plural, relative } from '../../shared/format';
import { PageLink } from '../../shared/links';
import { Page, Panel } from '../../shared/page';
import { Rows } from '../../shared/rows';
import { Empty, Loaded } from '../../shared/states';
import { Note, Status } from '../../shared/status';
import { type Account, api, client, type Schemas } from '../api';

type Hook = Schemas['Webhook'];

const ERRORS: Record<NonNullable<Schemas['DeliveryAttempt']['error']>, string> = {
  bad_status: 'It answered',
  timeout: 'It did not answer in 10 seconds',
  connection_failed: 'The connection failed',
  bad_certificate: 'Its certificate was refused',
  proxy_failed: 'This server’s proxy did not pass it on',
  unresolved: 'Its name has no address',
  address_refused: 'Its address is not allowed',
  secret_unreadable: 'Its secret cannot be read; add it again',
};

export function WebhooksPage({ account }: { account: Account }): ReactNode {
  return (
    <Page title="Webhooks" about="Get a signed POST whenever CVEs enter the ACT band.">
      <Loaded query={api.useQuery('get', '/v1')}>
        {({ tiers }) => {
          const having = tiers.filter(({ features }) => features.includes('webhooks'));
          if (having.some(({ id }) => id === account.tier)) return <OwnWebhooks />;
          return (
            <Panel>
              <Empty
                icon={Lock}
                title={`Webhooks start at the ${having[0]?.name} tier`}
                action={<PageLink to="/tiers">Compare the tiers</PageLink>}
              >
                On {account.tier_name}, ask /v1/board once a day for the same CVEs.
              </Empty>
            </Panel>
          );
        }}
      </Loaded>
    </Page>
  );
}

function OwnWebhooks(): ReactNode {
  const [secret, setSecret] = useState<string>();
  const query = api.useQuery('get', '/account/webhooks');
  return (
    <>
      {secret ? (
        <ShownOnce title="The webhook’s signing secret" secret={secret} onClose={() => setSecret(undefined)}>
          <Note>
            Each POST has x-intel-signature: t=…,v1=…, where v1 is the HMAC-SHA256 of t, a dot and the raw
            body.
          </Note>
        </ShownOnce>
      ) : (
        <Panel title="New webhook">
          <Form
            action="Add webhook"
            onSubmit={async ({ raw }) =>
              setSecret((await client.POST('/account/webhooks', { body: { url: raw('url') } })).data?.secret)
            }
          >
            {(field) => (
              <TextInput
                label="URL"
                description="https, on a public host name."
                type="url"
                maw={560}
                required
                {...field('url')}
              />
            )}
          </Form>
        </Panel>
      )}
      <Panel flush title="Your webhooks">
        <Loaded query={query}>
          {({ webhooks }) =>
            webhooks.length === 0 ? (
              <Empty icon={Webhook} title="No webhook yet">
                Add one above, then send it a test.
              </Empty>
            ) : (
              <Rows
                label="Webhooks"
                rows={webhooks}
                keyOf={({ id }) => id}
                columns={[
                  ['URL', ({ url }) => <span style={{ overflowWrap: 'anywhere' }}>{url}</span>],
                  ['State', (hook) => <State {...hook} />],
                  ['Last delivery', (hook) => <LastDelivery {...hook} />],
                  ['Actions', (hook) => <Actions {...hook} />, 'right'],
                ]}
              />
            )
          }
        </Loaded>
      </Panel>
    </>
  );
}

function State({ status, failed_days }: Hook): ReactNode {
  const isOn = status === 'active';
  return (
    <>
      <Status tone={isOn ? 'good' : 'bad'}>{isOn ? 'On' : 'Off'}</Status>
      {failed_days > 0 && (
        <Note>
          {plural(failed_days, 'failed day')}.{!isOn && ' A test that succeeds turns it on.'}
        </Note>
      )}
    </>
  );
}

function LastDelivery({ last_delivery: last }: Hook): ReactNode {
  if (!last) return <Note>None yet</Note>;
  return (
    <div role="status">
      <Status tone={last.delivered ? 'good' : 'bad'}>{last.delivered ? 'Delivered' : 'Failed'}</Status>
      <Note>
        {last.error && `${ERRORS[last.error]} ${last.status_code ?? ''} · `}
        {last.test && 'Test, '}
        {relative(last.at)}
      </Note>
    </div>
  );
}

function Actions({ id, url }: Hook): ReactNode {
  const params = { path: { id } };
  const test = api.useMutation('post', '/account/webhooks/{id}/test');
  return (
    <Group gap={6} justify="flex-end" wrap="nowrap">
      <Button
        size="compact-sm"
        variant="default"
        loading={test.isPending}
        onClick={() => test.mutate({ params })}
      >
        Send a test
      </Button>
      <AskFirst
        action="Delete"
        question="Delete this webhook?"
        onConfirm={() => client.DELETE('/account/webhooks/{id}', { params })}
      >
        {url} gets nothing more, not even what is waiting to be sent.
      </AskFirst>
    </Group>
  );
}
