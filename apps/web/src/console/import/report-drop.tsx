import { Stack, Text } from '@mantine/core';
import { FileUp } from 'lucide-react';
import type { ReactNode } from 'react';
import { useDropzone } from 'react-dropzone';
import { Empty } from '../../shared/states';
import { api } from '../api';
import { UploadCard } from './upload-card';
import type { Uploads } from './use-uploads';

export function ReportDrop({ uploads }: { uploads: Uploads }): ReactNode {
  const { getRootProps, getInputProps, isDragActive } = useDropzone({ onDrop: uploads.add });
  const formats = api.useQuery('get', '/api/scanner/formats', undefined, { staleTime: Infinity }).data
    ?.formats;
  return (
    <Stack gap="xs">
      <div {...getRootProps({ className: 'drop', role: 'button' })} data-active={isDragActive}>
        <Empty icon={FileUp} title="Drop reports here, or choose files">
          {formats &&
            `${formats.flatMap(({ id, name }) => (id === 'csv' ? [] : name)).join(', ')}, any other CSV, or an inventory of assets. `}
          Nothing is stored until you confirm.
        </Empty>
      </div>
      <input {...getInputProps({ 'aria-label': 'Reports', hidden: true })} />
      {uploads.all.map((upload) => (
        <UploadCard key={upload.id} upload={upload} uploads={uploads} />
      ))}
      {uploads.previewed.length > 1 && (
        <Text size="xs" c="dimmed">
          Each preview is against the findings as they are now, so reports that overlap will open fewer.
        </Text>
      )}
    </Stack>
  );
}
