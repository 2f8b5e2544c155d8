import { Button, Group, Modal, NativeSelect, SimpleGrid, Stack, Text, TextInput } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { type FormEvent, type ReactNode, useState } from 'react';
import { plural } from '../../shared/format';
import { announce } from '../../shared/mount';
import { Failure } from '../../shared/states';
import { client, type Schemas } from '../api';
import { inBatches } from '../selection';
import { type Context, CONTEXT_FIELDS, contextWord } from './context-fields';

const KEEP = 'leave as it is';

interface AssetEditorProps {
  ids: number[];
  /** With one asset the form starts from its values. With several, what is left empty stays as it is. */
  asset?: Schemas['Asset'];
  onDone?(): void;
}

function updateOf(form: FormData, isBulk: boolean): Schemas['AssetUpdateBody'] {
  const owner = String(form.get('owner')).trim();
  const tags = String(form.get('tags'))
    .split(',')
    .map((tag) => tag.trim())
    .filter(Boolean);
  const chosen = CONTEXT_FIELDS.filter(({ name }) => form.get(name) !== KEEP).map(({ name, values }) => [
    name,
    values.find((value) => contextWord(value) === form.get(name)) ?? null,
  ]);
  // An empty context would make every field unknown.
  const context = chosen.length > 0 ? (Object.fromEntries(chosen) as Context) : undefined;
  return isBulk
    ? { owner: owner || undefined, addTags: tags, context }
    : { owner: owner || null, tags, context };
}

export function AssetEditor({ ids, asset, onDone }: AssetEditorProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const subject = asset?.name ?? plural(ids.length, 'asset');
  const saving = useMutation({
    meta: { quiet: true },
    mutationFn: (update: Schemas['AssetUpdateBody']) =>
      inBatches(ids, (batch) => client.POST('/api/assets/batch', { body: { ...update, ids: batch } })),
    onSuccess() {
      announce(`Updated ${subject}.`);
      setOpen(false);
      onDone?.();
    },
  });
  const submit = (event: FormEvent<HTMLFormElement>): void => {
    event.preventDefault();
    saving.mutate(updateOf(new FormData(event.currentTarget), !asset));
  };
  return (
    <>
      <Button size={asset ? 'sm' : 'xs'} onClick={() => setOpen(true)}>
        Edit owner and context
      </Button>
      <Modal opened={isOpen} onClose={() => setOpen(false)} title={`Edit ${subject}`} size="lg">
        <form onSubmit={submit}>
          <Stack gap="sm">
            <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
              <TextInput
                name="owner"
                label="Owner"
                defaultValue={asset?.owner ?? ''}
                placeholder={asset ? '' : KEEP}
                data-autofocus
              />
              <TextInput
                name="tags"
                label={asset ? 'Tags' : 'Tags to add'}
                defaultValue={asset?.tags.join(', ')}
                placeholder="prod, pci"
              />
              {CONTEXT_FIELDS.map(({ name, label, values }) => (
                <NativeSelect
                  key={name}
                  name={name}
                  label={label}
                  data={[...(asset ? [] : [KEEP]), ...[undefined, ...values].map(contextWord)]}
                  defaultValue={asset ? contextWord(asset.context[name]) : KEEP}
                />
              ))}
            </SimpleGrid>
            <Text size="xs" c="dimmed">
              Context moves the exposure and business layers of each finding’s score, and may bring its
              deadline forward. Unknown changes nothing.
            </Text>
            {saving.error && <Failure error={saving.error} />}
            <Group justify="flex-end">
              <Button variant="default" onClick={() => setOpen(false)}>
                Cancel
              </Button>
              <Button type="submit" loading={saving.isPending}>
                Save
              </Button>
            </Group>
          </Stack>
        </form>
      </Modal>
    </>
  );
}
