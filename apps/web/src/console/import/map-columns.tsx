import { Button, Group } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Schemas } from '../api';
import { Detail } from '../cells';
import { sendFile } from '../send-file';
import { type Mapping, MappingDialog } from './mapping-dialog';
import { useMappings } from './use-mappings';
import type { Upload, Uploads } from './use-uploads';

/** Offers to map a CSV file's columns, or to change the mapping that read it. */
export function MapColumns({ upload, uploads }: { upload: Upload; uploads: Uploads }): ReactNode {
  const { file, result, options, isUnmapped } = upload;
  const { mappings, mayChange } = useMappings();
  const sample = useMutation({
    mutationFn: () => sendFile<Schemas['CsvSample']>('/api/scanner/csv-sample', file),
  });
  const saved = mappings.find(({ name }) => name === (options.mapping || result?.mapping));
  // A list of findings passes for an inventory if it has an owner's column and unfamiliar names for the rest.
  const isTable = isUnmapped || (result?.inventory && !/\.json/i.test(file.name));
  if (!saved && !isTable) return null;
  if (!mayChange)
    return (
      isUnmapped && (
        <Detail lines={3}>If it lists findings, ask an admin to drop it here and map its columns.</Detail>
      )
    );

  const previewAgain = ({ name }: Mapping): void => {
    for (const one of uploads.all.filter(({ status }) => status === 'failed' || status === 'previewed')) {
      if (saved && one.options.mapping === saved.name) uploads.preview(one, { mapping: name });
      else if (one.id === upload.id || one.isUnmapped || one.result?.mapping) uploads.preview(one);
    }
  };
  return (
    <Group gap="xs">
      <Button
        size="xs"
        variant={isUnmapped && !saved ? 'filled' : 'default'}
        loading={sample.isPending}
        onClick={() => sample.mutate()}
      >
        {saved ? 'Change the mapping' : 'Map its columns'}
      </Button>
      {!saved && <Detail lines={2}>If it lists findings, say once what its columns hold.</Detail>}
      {sample.data && (
        <MappingDialog saved={saved} sample={sample.data} onSaved={previewAgain} onClose={sample.reset} />
      )}
    </Group>
  );
}
