import { Modal } from '@mantine/core';
import type { ReactNode } from 'react';
import { FormDialog } from '../../shared/form-dialog';
import { plural } from '../../shared/format';
import { announce } from '../../shared/mount';
import { Failure } from '../../shared/states';
import { Note } from '../../shared/status';
import { api, client, type Schemas } from '../api';
import { inBatches } from '../selection';
import { useSession } from '../session';
import { type Handling, HandlingFields, updateOf, VERBS } from './handling-fields';

interface HandlingDialogProps {
  handling: Handling;
  ids: number[];
  onClose(): void;
  onDone?(): void;
}

export function HandlingDialog({ handling, ids, onClose, onDone }: HandlingDialogProps): ReactNode {
  const [id = 0] = ids;
  const isOne = ids.length === 1;
  const title = `${VERBS[handling]}: ${plural(ids.length, 'finding')}`;
  const detail = api.useQuery('get', '/api/findings/{id}', { params: { path: { id } } }, { enabled: isOne });
  const finding = isOne ? detail.data : undefined;
  const { can, mustAsk, teams } = useSession();
  const mayExcept = (can('admin') || (mustAsk && !teams)) && finding !== undefined;
  const ofAsset = { params: { path: { id: finding?.assetId ?? 0 } } };
  const tags = api.useQuery('get', '/api/assets/{id}', ofAsset, { enabled: mayExcept }).data?.tags ?? [];

  if (isOne && !finding)
    return (
      Boolean(detail.error) && (
        <Modal opened title={title} onClose={onClose} zIndex={300}>
          <Failure error={detail.error} retry={() => detail.refetch()} />
        </Modal>
      )
    );
  return (
    <FormDialog
      title={title}
      action={
        mustAsk && (handling === 'accepted' || handling === 'extend') ? 'Ask for approval' : VERBS[handling]
      }
      onClose={onClose}
      onSubmit={async (values) => {
        const update = updateOf(handling, values);
        announce(await (isOne ? updateOne(id, update) : updateMany(ids, update)));
        onDone?.();
      }}
    >
      {(field) => (
        <>
          <HandlingFields handling={handling} finding={finding} tags={mayExcept ? tags : []} field={field} />
          {mustAsk && handling === 'dismissed' && (
            <Note>An urgent finding stays open until an admin approves.</Note>
          )}
        </>
      )}
    </FormDialog>
  );
}

async function updateOne(id: number, body: Schemas['FindingUpdateBody']): Promise<string> {
  const { data } = await client.POST('/api/findings/{id}', { params: { path: { id } }, body });
  if (data?.requestId) return 'Asked for approval. Until then, the finding stays as it is.';
  return body.tag ? `Made an exception for the tag ${body.tag}.` : 'Updated 1 finding.';
}

async function updateMany(ids: number[], update: Schemas['FindingUpdateBody']): Promise<string> {
  const answers = await inBatches(ids, (batch) =>
    client.POST('/api/findings/batch', { body: { ...update, ids: batch, skipInapplicable: true } }),
  );
  const skipped = answers.flatMap(({ data }) => data?.skipped ?? []);
  const [first] = skipped;
  if (first && skipped.length === ids.length)
    throw new Error(`None of them can be changed so. ${first.reason}`);
  const rest = first ? ` Skipped ${plural(skipped.length, 'other')}. ${first.reason}` : '';
  const requested = answers.reduce((sum, { data }) => sum + (data?.requested ?? 0), 0);
  const updated = ids.length - skipped.length - requested;
  const done = [
    updated > 0 && `Updated ${plural(updated, 'finding')}.`,
    requested > 0 && `Asked for approval of ${plural(requested, 'finding')}.`,
  ];
  return done.filter(Boolean).join(' ') + rest;
}
