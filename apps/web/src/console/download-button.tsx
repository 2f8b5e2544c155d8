import { Button, type ButtonProps } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { download, withQuery } from './api';

/** A list as it is filtered. */
export function ExportButtons({ dataset, filters }: { dataset: string; filters: object }): ReactNode {
  return ['csv', 'json'].map((format) => (
    <DownloadButton key={format} path={withQuery(`/api/export/${dataset}`, { ...filters, format })}>
      {format.toUpperCase()}
    </DownloadButton>
  ));
}

/** With `json`, the file is asked for by POST. `saveAs` names a file that the server does not. */
export function DownloadButton({
  path,
  json,
  saveAs,
  ...button
}: ButtonProps & { path: string; json?: object; saveAs?: string }): ReactNode {
  const { mutate, isPending } = useMutation({ mutationFn: () => download(path, json, saveAs) });
  return (
    <Button
      variant="default"
      leftSection={<Download size={16} />}
      loading={isPending}
      onClick={() => mutate()}
      {...button}
    />
  );
}
