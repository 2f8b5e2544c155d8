import { ActionIcon, Drawer, Menu } from '@mantine/core';
import { Ellipsis } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { ConfirmDialog } from '../../shared/confirm-dialog';
import { count, plural } from '../../shared/format';
import { announce } from '../../shared/mount';
import { api, client, type Schemas } from '../api';
import { useSession } from '../session';
import { WrittenAnswer } from '../written-answer';
import { UndoDialog } from './undo-dialog';

export function ImportActions({
  past: { id, filename, held, doubted },
}: {
  past: Schemas['ImportSummary'];
}): ReactNode {
  const { can } = useSession();
  const [open, setOpen] = useState<'summary' | 'held' | 'undo' | null>(null);
  const queueing = api.useMutation('post', '/api/scanner/imports/{id}/triage', {
    onSuccess: ({ created, existing }) =>
      announce(`Queued ${plural(created, 'CVE')}; ${count(existing)} were there already.`),
  });
  if (id === null) return null;
  const ofImport = { params: { path: { id } } };
  const closable = held || doubted;
  const close = (): void => setOpen(null);
  return (
    <>
      <Menu position="bottom-end">
        <Menu.Target>
          <ActionIcon variant={held > 0 ? 'filled' : 'default'} aria-label={`Actions for ${filename}`}>
            <Ellipsis size={16} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          {closable > 0 && (
            <Menu.Item disabled={!can('triage')} onClick={() => setOpen('held')}>
              {held > 0 ? 'Close the held findings' : 'Close the findings in doubt'}
            </Menu.Item>
          )}
          <Menu.Item onClick={() => setOpen('summary')}>Summarise</Menu.Item>
          <Menu.Item disabled={!can('triage')} onClick={() => queueing.mutate(ofImport)}>
            Queue its CVEs for triage
          </Menu.Item>
          <Menu.Item disabled={!can('admin')} color="red" onClick={() => setOpen('undo')}>
            Undo
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
      {open === 'summary' && (
        <Drawer opened size="lg" title={`Summary of ${filename}`} onClose={close}>
          <WrittenAnswer path={`/api/assets/imports/${id}/analyze`} noun="summary" />
        </Drawer>
      )}
      {open === 'held' && (
        <ConfirmDialog
          title={`Close ${plural(closable, 'finding')}?`}
          verb="Close them"
          onClose={close}
          action={() => client.POST('/api/scanner/imports/{id}/confirm', ofImport)}
        >
          {held > 0
            ? `They were held because ${filename} would close most of what was open on its assets.`
            : `They were kept open because ${filename} may not have covered them, as its warnings say.`}{' '}
          Go on only if that scan was complete.
        </ConfirmDialog>
      )}
      {open === 'undo' && <UndoDialog id={id} filename={filename} onClose={close} />}
    </>
  );
}
