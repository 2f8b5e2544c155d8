import { Checkbox, Code, Group, Text, TextInput } from '@mantine/core';
import { KeyRound } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { AskFirst } from '../../shared/ask-first';
import { Copyable, ShownOnce } from '../../shared/copyable';
import { Form } from '../../shared/form';
import { day, plural, words } from '../../shared/format';
import { ApiError, isOutcomeUnknown } from '../../shared/http';
import { PageLink } from '../../shared/links';
import { Page, Panel } from '../../shared/page';
import { Rows } from '../../shared/rows';
import { Empty, Loaded } from '../../shared/states';
import { Status } from '../../shared/status';
import { Terms } from '../account/terms';
import { type Account, api, client, type Schemas } from '../api';
import { firstCall } from './first-call';

interface Issuing {
  account: Account;
  onIssued(key: string | undefined): void;
}

export function KeysPage({ account }: { account: Account }): ReactNode {
  const [issued, setIssued] = useState<string>();
  const query = api.useQuery('get', '/account/keys');
  const { active_keys, max_active_keys, tier_name } = account;
  return (
    <Page
      title="Keys"
      about={`The ${tier_name} tier allows ${plural(max_active_keys, 'active key')}. You have ${active_keys}.`}
    >
      {issued && (
        <ShownOnce title="Your new key" secret={issued} onClose={() => setIssued(undefined)}>
          <Text size="sm">Try it:</Text>
          <Copyable label="Example call">{firstCall(issued)}</Copyable>
        </ShownOnce>
      )}
      {(active_keys < max_active_keys || !account.terms_accepted_at) && (
        <NewKey account={account} onIssued={setIssued} />
      )}
      <Panel flush title="Your keys" actions={<PageLink to="/tiers">Need more keys?</PageLink>}>
        <Loaded query={query}>
          {({ keys }) =>
            keys.length === 0 ? (
              <Empty icon={KeyRound} title="No key yet">
                Create one above. It works at once.
              </Empty>
            ) : (
              <Rows
                label="Keys"
                rows={keys}
                keyOf={({ id }) => id}
                columns={[
                  ['Key', ({ prefix }) => <Code>{prefix}…</Code>],
                  [
                    'State',
                    ({ state }) => (
                      <Status tone={state === 'active' ? 'good' : 'none'}>{words(state)}</Status>
                    ),
                  ],
                  ['Created', ({ created_at }) => day(created_at)],
                  [
                    'Ends',
                    (key) =>
                      (key.revoked_at ?? key.expires_at) ? day(key.revoked_at ?? key.expires_at) : 'Never',
                  ],
                  [
                    'Actions',
                    (key) => key.state === 'active' && <KeyActions of={key} onIssued={setIssued} />,
                    'right',
                  ],
                ]}
              />
            )
          }
        </Loaded>
      </Panel>
    </Page>
  );
}

function explainLostKey(error: unknown): never {
  if (!isOutcomeUnknown(error)) throw error;
  throw new ApiError(
    'The answer was lost. If your keys now include a new one, rotate that one to see a key.',
    0,
  );
}

function NewKey({ account, onIssued }: Issuing): ReactNode {
  const mustAccept = !account.terms_accepted_at;
  // The operator may have issued a key before its owner ever saw the terms.
  const hasRoom = account.active_keys < account.max_active_keys;
  return (
    <Panel title={mustAccept ? 'API terms' : 'New key'}>
      <Form
        action={hasRoom ? 'Create key' : 'Accept'}
        onSubmit={async ({ text }) => {
          if (mustAccept) await client.POST('/account/terms', { body: { accept: true } });
          const body = { expires_at: text('expires_at') ?? undefined };
          if (hasRoom)
            onIssued((await client.POST('/account/keys', { body }).catch(explainLostKey)).data?.key);
        }}
      >
        {(field) => (
          <>
            {mustAccept && <Terms />}
            {mustAccept && <Checkbox label="I accept these terms" required my={4} />}
            {hasRoom && (
              <TextInput
                type="date"
                label="Last day"
                description="Leave it empty for a key that never expires."
                maw={300}
                {...field('expires_at')}
              />
            )}
          </>
        )}
      </Form>
    </Panel>
  );
}

function KeyActions({ of, onIssued }: { of: Schemas['KeyView'] } & Pick<Issuing, 'onIssued'>): ReactNode {
  const params = { path: { id: of.id } };
  return (
    <Group gap={6} justify="flex-end" wrap="nowrap">
      <AskFirst
        action="Rotate"
        question={`Rotate ${of.prefix}…?`}
        onConfirm={async () =>
          onIssued(
            (await client.POST('/account/keys/{id}/rotate', { params }).catch(explainLostKey)).data?.key,
          )
        }
      >
        You get a new key with the same expiry, and this one stops working at once.
      </AskFirst>
      <AskFirst
        action="Revoke"
        question={`Revoke ${of.prefix}…?`}
        onConfirm={() => client.DELETE('/account/keys/{id}', { params })}
      >
        Whatever uses this key is refused from now on.
      </AskFirst>
    </Group>
  );
}
