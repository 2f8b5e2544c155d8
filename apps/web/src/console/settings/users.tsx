import { Button, Group, NativeSelect, TextInput } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { UserPlus, Users as People } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { AskFirst } from '../../shared/ask-first';
import { ShownOnce } from '../../shared/copyable';
import { FormDialog } from '../../shared/form-dialog';
import { day, words } from '../../shared/format';
import { Panel } from '../../shared/page';
import { Rows } from '../../shared/rows';
import { Empty, Loaded } from '../../shared/states';
import { Note, Status } from '../../shared/status';
import { api, client, type Schemas } from '../api';
import { useSession } from '../session';
import { describeTeams, TeamsInput, USER_ROLES } from './teams-input';

type User = Schemas['User'];
type OnInvited = (user: Schemas['InvitedUser'] | undefined) => void;

export function Users(): ReactNode {
  const { mode } = useSession();
  const query = api.useQuery('get', '/api/users');
  const [edited, setEdited] = useState<User | 'new'>();
  const [invited, setInvited] = useState<Schemas['InvitedUser']>();
  return (
    <Panel
      flush
      title="Users"
      actions={
        <Button size="xs" leftSection={<UserPlus size={15} />} onClick={() => setEdited('new')}>
          Invite a user
        </Button>
      }
    >
      <Loaded query={query}>
        {({ users }) =>
          users.length === 0 ? (
            <Empty icon={People} title="No user yet">
              Invite one, or set up single sign-on.
              {mode === 'local' && ' People sign in only in production mode.'}
            </Empty>
          ) : (
            <Rows
              label="Users"
              rows={users}
              keyOf={({ id }) => id}
              columns={[
                [
                  'Name',
                  ({ name, email }) => (
                    <div>
                      {name}
                      <Note>{email}</Note>
                    </div>
                  ),
                ],
                ['Role', ({ role }) => words(role)],
                ['Teams', ({ teams }) => describeTeams(teams)],
                [
                  'Signs in with',
                  ({ signsInWith }) => (signsInWith === 'sso' ? 'Single sign-on' : 'Password'),
                ],
                ['State', (user) => <State {...user} />],
                ['Last sign-in', ({ signedInAt }) => (signedInAt ? day(signedInAt) : 'Never')],
                [
                  'Actions',
                  (user) => <Actions user={user} onEdit={() => setEdited(user)} onInvited={setInvited} />,
                  'right',
                ],
              ]}
            />
          )
        }
      </Loaded>
      {edited && (
        <UserDialog
          user={edited === 'new' ? undefined : edited}
          onInvited={setInvited}
          onClose={() => setEdited(undefined)}
        />
      )}
      {invited && (
        <ShownOnce
          title={`The link for ${invited.name}`}
          secret={invited.invitationUrl}
          onClose={() => setInvited(undefined)}
        >
          <Note>
            Give it to them. It lets them choose a password once, until {day(invited.invitationExpiresAt)}.
          </Note>
        </ShownOnce>
      )}
    </Panel>
  );
}

function State({ disabledAt, signedInAt }: User): ReactNode {
  if (disabledAt) return <Status tone="none">Disabled</Status>;
  return signedInAt ? <Status tone="good">Active</Status> : <Status tone="waiting">Invited</Status>;
}

function Actions({
  user,
  onEdit,
  onInvited,
}: {
  user: User;
  onEdit(): void;
  onInvited: OnInvited;
}): ReactNode {
  const { id, name, disabledAt, signsInWith } = user;
  const params = { path: { id } };
  const setDisabled = (disabled: boolean): Promise<unknown> =>
    client.POST('/api/users/{id}', { params, body: { disabled } });
  const enable = useMutation({ mutationFn: () => setDisabled(false) });
  const invite = api.useMutation('post', '/api/users/{id}/invitation', {
    onSuccess: (invited) => onInvited(invited),
  });
  const small = { size: 'compact-sm', variant: 'default' };
  if (disabledAt)
    return (
      <Button {...small} loading={enable.isPending} onClick={() => enable.mutate()}>
        Enable
      </Button>
    );
  return (
    <Group gap="xs" justify="flex-end">
      {signsInWith === 'password' && (
        <>
          <Button {...small} onClick={onEdit}>
            Edit
          </Button>
          <Button {...small} loading={invite.isPending} onClick={() => invite.mutate({ params })}>
            New link
          </Button>
        </>
      )}
      <AskFirst action="Disable" question={`Disable ${name}?`} onConfirm={() => setDisabled(true)}>
        They are signed out at once, and every token that they made is revoked for good, a pipeline’s too.
      </AskFirst>
    </Group>
  );
}

function UserDialog({
  user,
  onInvited,
  onClose,
}: {
  user?: User;
  onInvited: OnInvited;
  onClose(): void;
}): ReactNode {
  const [teams, setTeams] = useState(user?.teams ?? null);
  return (
    <FormDialog
      title={user?.name ?? 'Invite a user'}
      action={user ? 'Save' : 'Make the link'}
      onClose={onClose}
      onSubmit={async ({ raw }) => {
        const grant = { role: raw('role') as User['role'], teams };
        if (user) await client.POST('/api/users/{id}', { params: { path: { id: user.id } }, body: grant });
        else
          onInvited(
            (await client.POST('/api/users', { body: { ...grant, name: raw('name'), email: raw('email') } }))
              .data,
          );
      }}
    >
      {(field) => (
        <>
          {!user && (
            <>
              <TextInput label="Name" required data-autofocus {...field('name')} />
              <TextInput
                label="E-mail address"
                description="For signing in. No mail is sent."
                type="email"
                required
                {...field('email')}
              />
            </>
          )}
          <NativeSelect
            label="Role"
            description={user?.role === 'admin' && 'A lower role revokes every token that they made.'}
            data={USER_ROLES}
            defaultValue={user?.role ?? 'triage'}
            {...field('role')}
          />
          <TeamsInput
            description="They see only the assets that these own."
            value={teams}
            onChange={setTeams}
            {...field('teams')}
          />
        </>
      )}
    </FormDialog>
  );
}
