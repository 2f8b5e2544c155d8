import { NativeSelect, SimpleGrid, TextInput } from '@mantine/core';
import { KeyRound } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { AskFirst } from '../../shared/ask-first';
import { ShownOnce } from '../../shared/copyable';
import { Form } from '../../shared/form';
import { day, words } from '../../shared/format';
import { Panel } from '../../shared/page';
import { Rows } from '../../shared/rows';
import { Empty, Loaded } from '../../shared/states';
import { Note, Status } from '../../shared/status';
import { api, client, type Schemas } from '../api';
import { type Permission, useSession } from '../session';
import { FormPanel } from './form-panel';
import { describeTeams, TeamsInput } from './teams-input';

const ROLES: { value: Permission; label: string }[] = [
  { value: 'read', label: 'Read: look, export and ask' },
  { value: 'import', label: 'Import: upload reports from a pipeline' },
  { value: 'triage', label: 'Triage: both, and work on findings' },
  { value: 'admin', label: 'Admin: everything' },
];

function stateOf({ revokedAt, expiresAt }: Schemas['Token']): string {
  if (revokedAt) return 'Revoked';
  return expiresAt && Date.parse(expiresAt) < Date.now() ? 'Expired' : 'Active';
}

export function Tokens(): ReactNode {
  const { mode } = useSession();
  const [issued, setIssued] = useState<Schemas['IssuedToken']>();
  const [teams, setTeams] = useState<string[] | null>(null);
  const query = api.useQuery('get', '/api/tokens');
  return (
    <>
      {issued ? (
        <ShownOnce
          title={`The token for ${issued.name}`}
          secret={issued.token}
          onClose={() => setIssued(undefined)}
        >
          <Note>Sign in with it, or send it as “Authorization: Bearer …”.</Note>
        </ShownOnce>
      ) : (
        <FormPanel
          wide
          title="New token"
          about={`Give each pipeline and tool its own, and the audit log names them.${mode === 'local' ? ' Tokens are asked for only in production mode.' : ''}`}
        >
          <Form
            action="Create token"
            onSubmit={async ({ raw, text }) => {
              const body = {
                name: raw('name'),
                role: raw('role') as Permission,
                teams,
                expiresAt: text('expiresAt') ?? undefined,
              };
              setIssued((await client.POST('/api/tokens', { body })).data);
              setTeams(null);
            }}
          >
            {(field) => (
              <SimpleGrid cols={{ base: 1, md: 4 }}>
                <TextInput label="Name" required {...field('name')} />
                <NativeSelect label="Role" data={ROLES} {...field('role')} />
                <TeamsInput value={teams} onChange={setTeams} {...field('teams')} />
                <TextInput label="Last day, if any" type="date" {...field('expiresAt')} />
              </SimpleGrid>
            )}
          </Form>
        </FormPanel>
      )}
      <Panel flush title="Named tokens">
        <Loaded query={query}>
          {({ tokens }) =>
            tokens.length === 0 ? (
              <Empty icon={KeyRound} title="No named token yet">
                Create one above.
              </Empty>
            ) : (
              <Rows
                label="Tokens"
                rows={tokens}
                keyOf={({ id }) => id}
                columns={[
                  ['Name', ({ name }) => name],
                  ['Role', ({ role }) => words(role)],
                  ['Teams', (token) => describeTeams(token.teams)],
                  [
                    'State',
                    (token) => (
                      <Status tone={stateOf(token) === 'Active' ? 'good' : 'none'}>{stateOf(token)}</Status>
                    ),
                  ],
                  [
                    'Created',
                    ({ createdAt, createdBy }) => day(createdAt) + (createdBy ? ` by ${createdBy}` : ''),
                  ],
                  [
                    'Ends',
                    ({ revokedAt, expiresAt }) =>
                      (revokedAt ?? expiresAt) ? day(revokedAt ?? expiresAt) : 'Never',
                  ],
                  ['Actions', (token) => stateOf(token) === 'Active' && <Revoke {...token} />, 'right'],
                ]}
              />
            )
          }
        </Loaded>
      </Panel>
    </>
  );
}

function Revoke({ id, name }: Schemas['Token']): ReactNode {
  return (
    <AskFirst
      action="Revoke"
      question={`Revoke ${name}?`}
      onConfirm={() => client.DELETE('/api/tokens/{id}', { params: { path: { id } } })}
    >
      Whoever uses this token is refused from now on.
    </AskFirst>
  );
}
