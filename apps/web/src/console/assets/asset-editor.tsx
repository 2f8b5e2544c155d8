import { Button, NativeSelect, SimpleGrid, Text, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { FormValues } from '../../shared/form';
import { FormDialog } from '../../shared/form-dialog';
import { plural } from '../../shared/format';
import { announce } from '../../shared/mount';
import { client, type Schemas } from '../api';
import { NameInput } from '../name-input';
import { inBatches } from '../selection';
import { type Context, CONTEXT_FIELDS, contextWord } from './context-fields';

const KEEP = 'leave as it is';

interface AssetEditorProps {
  ids: number[];
  /** With one asset the form starts from its values. With several, what is left empty stays as it is. */
  asset?: Schemas['Asset'];
  onDone?(): void;
}

function updateOf({ raw, text, changed }: FormValues, isBulk: boolean): Schemas['AssetUpdateBody'] {
  const tags = raw('tags')
    .split(',')
    .map((tag) => tag.trim())
    .filter(Boolean);
  const chosen = CONTEXT_FIELDS.filter(({ name }) => changed(name)).map(({ name, values }) => [
    name,
    values.find((value) => contextWord(value) === raw(name)) ?? null,
  ]);
  return {
    ...(changed('owner') && { owner: text('owner') }),
    ...(changed('tags') && (isBulk ? { addTags: tags } : { tags })),
    // An empty context would make every field unknown.
    ...(chosen.length > 0 && { context: Object.fromEntries(chosen) as Context }),
  };
}

export function AssetEditor({ ids, asset, onDone }: AssetEditorProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const subject = asset?.name ?? plural(ids.length, 'asset');
  const save = async (values: FormValues): Promise<void> => {
    const update = updateOf(values, !asset);
    await inBatches(ids, (batch) => client.POST('/api/assets/batch', { body: { ...update, ids: batch } }));
    announce(`Updated ${subject}.`);
    onDone?.();
  };

  return (
    <>
      <Button size={asset ? 'sm' : 'xs'} onClick={() => setOpen(true)}>
        Edit owner and context
      </Button>
      {isOpen && (
        <FormDialog
          title={`Edit ${subject}`}
          size="lg"
          action="Save"
          onSubmit={save}
          onClose={() => setOpen(false)}
        >
          {(field) => (
            <>
              <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
                <NameInput
                  label="Owner"
                  suggests={['owners']}
                  defaultValue={asset?.owner ?? ''}
                  placeholder={asset ? '' : KEEP}
                  data-autofocus
                  {...field('owner')}
                />
                <TextInput
                  label={asset ? 'Tags' : 'Tags to add'}
                  defaultValue={asset?.tags.join(', ')}
                  placeholder="prod, pci"
                  {...field('tags')}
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
            </>
          )}
        </FormDialog>
      )}
    </>
  );
}
