import { Group, SimpleGrid, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Page, Panel } from '../../shared/page';
import { DownloadButton } from '../download-button';
import { type Permission, useSession } from '../session';

const EXPORTS: [dataset: string, name: string, about: string, needs: Permission][] = [
  ['findings', 'Findings', 'Open findings, highest first, each with its score, fix and deadline.', 'read'],
  ['fixes', 'Fix plan', 'One row for each action, with the findings that it closes.', 'read'],
  ['assets', 'Assets', 'Riskiest first, with their owners, tags and context.', 'read'],
  ['triage', 'Triage queue', 'Most urgent first, with states, assignees and notes.', 'read'],
  ['cves', 'CVEs', 'The 5,000 highest in the catalog.', 'read'],
  ['audit', 'Audit log', 'Who changed what, newest first.', 'admin'],
];

export default function ExportsPage(): ReactNode {
  const { can } = useSession();
  return (
    <Page
      title="Exports"
      about="CSV opens in a spreadsheet; JSON has every field. For part of a list, filter it and export from its own page."
    >
      <SimpleGrid cols={{ base: 1, sm: 2, lg: 3 }}>
        {EXPORTS.filter(([, , , needs]) => can(needs)).map(([dataset, name, about]) => (
          <Panel key={dataset} title={name}>
            <Text size="sm" c="dimmed" mih="2lh">
              {about}
            </Text>
            <Group gap="xs" mt="sm">
              {['csv', 'json'].map((format) => (
                <DownloadButton key={format} size="xs" path={`/api/export/${dataset}?format=${format}`}>
                  {format.toUpperCase()}
                </DownloadButton>
              ))}
            </Group>
          </Panel>
        ))}
      </SimpleGrid>
    </Page>
  );
}
