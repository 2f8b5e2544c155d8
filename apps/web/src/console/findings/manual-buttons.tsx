import { Button, Textarea } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { ConfirmDialog } from '../../shared/confirm-dialog';
import { FormDialog } from '../../shared/form-dialog';
import { announce } from '../../shared/mount';
import { client, type Schemas } from '../api';
import { useSession } from '../session';
import { EditFindingDialog } from './manual-dialog';

const VERBS = { close: 'Close as fixed', reopen: 'Reopen', edit: 'Edit', delete: 'Delete' };
type Action = keyof typeof VERBS;

interface ManualButtonsProps {
  finding: Schemas['FindingDetail'];
  onDialog(isOpen: boolean): void;
  onDeleted(): void;
}

/** What can be done only to a finding that was entered by hand. */
export function ManualButtons({ finding, onDialog, onDeleted }: ManualButtonsProps): ReactNode {
  const { can, name } = useSession();
  const [action, setAction] = useState<Action | null>(null);
  if (!finding.manual || !can('triage')) return null;
  const open = (chosen: Action | null): void => {
    setAction(chosen);
    onDialog(chosen !== null);
  };
  const isClosed = finding.state === 'fixed' || finding.state === 'retired';
  const isAuthor = can('admin') || name === finding.manual.enteredBy;
  const offered = { close: !isClosed, reopen: isClosed, edit: isAuthor && !isClosed, delete: isAuthor };
  const params = { path: { id: finding.id } };
  return (
    <>
      {(Object.keys(VERBS) as Action[])
        .filter((one) => offered[one])
        .map((one) => (
          <Button key={one} size="xs" variant="default" onClick={() => open(one)}>
            {VERBS[one]}
          </Button>
        ))}
      {action === 'edit' && <EditFindingDialog finding={finding} onClose={() => open(null)} />}
      {(action === 'close' || action === 'reopen') && (
        <FormDialog
          title={action === 'close' ? 'Close the finding as fixed' : 'Reopen the finding'}
          action={VERBS[action]}
          onClose={() => open(null)}
          onSubmit={({ raw }) =>
            client.POST(`/api/findings/{id}/${action}`, { params, body: { reason: raw('reason') } })
          }
        >
          {(field) => (
            <Textarea
              label={action === 'close' ? 'What shows that it is fixed?' : 'What shows that it is back?'}
              description="The finding's history keeps this, with your name."
              required
              data-autofocus
              {...field('reason')}
            />
          )}
        </FormDialog>
      )}
      {action === 'delete' && (
        <ConfirmDialog
          title="Delete the finding?"
          verb="Delete"
          onClose={() => open(null)}
          action={async () => {
            await client.DELETE('/api/findings/{id}', { params });
            onDeleted();
            announce('Deleted the finding.');
          }}
        >
          This is for a finding that was entered by mistake. It leaves every list and figure, with its
          comments and decisions, and only the audit log remembers it.
        </ConfirmDialog>
      )}
    </>
  );
}
