import { Button, type ButtonProps } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { download } from './api';

/** With `json`, the file is asked for by POST. */
export function DownloadButton({
  path,
  json,
  ...button
}: ButtonProps & { path: string; json?: object }): ReactNode {
  const { mutate, isPending } = useMutation({ mutationFn: () => download(path, json) });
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
