import { Button, FileButton, Group, Stack, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { Upload } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { count, plural } from '../../shared/format';
import { Panel } from '../../shared/page';
import { Failure } from '../../shared/states';
import { type Schemas, withQuery } from '../api';
import { Detail } from '../cells';
import { DownloadButton } from '../download-button';
import { sendFile } from '../send-file';
import { useSession } from '../session';
import { ShortList } from '../short-list';

export function VexPanel(): ReactNode {
  const resetChooser = useRef<() => void>(null);
  const { mutate, data, error, variables, isPending } = useMutation({
    meta: { quiet: true },
    mutationFn: ({ file, dryRun }: { file: File; dryRun: boolean }) =>
      sendFile<Schemas['VexResult']>(withQuery('/api/vex', { dryRun }), file),
  });
  const preview = (file: File | null): void => {
    if (file) mutate({ file, dryRun: true });
    resetChooser.current?.();
  };
  return (
    <Panel title="OpenVEX">
      <Stack gap="sm" align="flex-start">
        <Text size="sm" c="dimmed">
          A supplier’s document dismisses the findings that it says are not affected. You see what it would do
          first. The export holds your accepted and dismissed findings that have a CVE or an advisory.
        </Text>
        <Group gap="xs">
          {useSession().can('triage') && (
            <FileButton
              onChange={preview}
              resetRef={resetChooser}
              inputProps={{ 'aria-label': 'OpenVEX document' }}
            >
              {(props) => (
                <Button variant="default" leftSection={<Upload size={16} />} loading={isPending} {...props}>
                  Choose a document
                </Button>
              )}
            </FileButton>
          )}
          <DownloadButton path="/api/vex" saveAs="trisage.openvex.json">
            Export as OpenVEX
          </DownloadButton>
        </Group>
        {error && <Failure error={error} retry={() => preview(variables.file)} />}
        {data && (
          <>
            <Text size="sm">
              <b>{variables.file.name}</b> {variables.dryRun ? 'would dismiss' : 'dismissed'}{' '}
              {plural(data.dismissed, 'finding')} and {variables.dryRun ? 'reopen' : 'reopened'}{' '}
              {count(data.reopened)}. {count(data.matched)} of {plural(data.statements, 'statement')} matched.
              {data.requested > 0 && ` It asks for approval to dismiss ${plural(data.requested, 'finding')}.`}
            </Text>
            <ShortList items={data.unmatched}>
              {({ statement, vulnerability, reason }) => (
                <Detail lines={2}>{`Statement ${statement}, ${vulnerability}: ${reason}`}</Detail>
              )}
            </ShortList>
            {variables.dryRun && data.matched > 0 && (
              <Button onClick={() => mutate({ file: variables.file, dryRun: false })}>Apply it</Button>
            )}
          </>
        )}
      </Stack>
    </Panel>
  );
}
