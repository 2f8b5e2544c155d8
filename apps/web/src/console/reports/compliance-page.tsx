import { Button, Group, NativeSelect, SimpleGrid } from '@mantine/core';
import { FileText } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { Page } from '../../shared/page';
import { Loaded } from '../../shared/states';
import { Note } from '../../shared/status';
import { useUrlState } from '../../shared/url-state';
import { api, withQuery } from '../api';
import { PeriodInputs, UrlInput } from './scope';
import { Controls, Exceptions, ScanCoverage } from './assessment-panels';

export default function CompliancePage(): ReactNode {
  const url = useUrlState();
  const frameworks = api.useQuery('get', '/api/metrics/compliance').data?.frameworks ?? [];
  const preferred = api.useQuery('get', '/api/config/settings').data?.complianceFrameworks[0];
  const framework = frameworks.find(({ id }) => id === (url.get('framework') ?? preferred))?.id ?? 'PCI-DSS';
  const query = { tag: url.get('tag'), from: url.get('from'), to: url.get('to') };
  const assessment = api.useQuery('get', '/api/metrics/compliance/{framework}', {
    params: { path: { framework }, query },
  });
  return (
    <Page
      title="Compliance"
      about="What your scans and fixes show about each control."
      actions={
        <Button
          component={Link}
          to={withQuery('/reports', { type: 'patch-compliance', framework, ...query })}
          variant="default"
          leftSection={<FileText size={16} />}
        >
          Report for auditors
        </Button>
      }
    >
      <Group gap="xs">
        <NativeSelect
          size="xs"
          label="Framework"
          data={frameworks.map(({ id, name }) => ({ value: id, label: name }))}
          value={framework}
          onChange={({ target }) => url.set({ framework: target.value })}
        />
        <UrlInput name="tag" label="Assets with the tag" placeholder="All" />
        <PeriodInputs />
      </Group>
      <Loaded query={assessment} rows={8}>
        {(found) => (
          <>
            <Controls {...found} />
            <SimpleGrid cols={{ base: 1, lg: 2 }}>
              <ScanCoverage {...found} />
              <Exceptions {...found} />
            </SimpleGrid>
            <Note>{found.notice}</Note>
          </>
        )}
      </Loaded>
    </Page>
  );
}
