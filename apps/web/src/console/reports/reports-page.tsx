import { Group, NavLink, Select, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { BANDS } from '../../shared/band';
import { STYLE_NONCE } from '../../shared/mount';
import { Page, Panel } from '../../shared/page';
import { Loaded } from '../../shared/states';
import { useUrlState } from '../../shared/url-state';
import { api, type Schemas, send } from '../api';
import { DownloadButton } from '../download-button';
import './reports.css';
import { PeriodInputs, UrlInput } from './scope';

export default function ReportsPage(): ReactNode {
  const url = useUrlState();
  return (
    <Page title="Reports" about="Written by rule from your findings. No language model has a part in them.">
      <Loaded query={api.useQuery('get', '/api/reports/types')}>
        {({ types }) => {
          const chosen = types.find(({ id }) => id === url.get('type')) ?? types[0];
          return (
            <div className="reports">
              <nav aria-label="Kinds of report">
                {types.map(({ id, name, audience }) => (
                  <NavLink
                    key={id}
                    component="button"
                    className="nav-link"
                    label={name}
                    description={audience}
                    active={id === chosen?.id}
                    aria-current={id === chosen?.id}
                    onClick={() => url.set({ type: id })}
                  />
                ))}
              </nav>
              {chosen && <Report {...chosen} />}
            </div>
          );
        }}
      </Loaded>
    </Page>
  );
}

function Report({ id, name, description }: Schemas['ReportTypeInfo']): ReactNode {
  const url = useUrlState();
  const band = url.oneOf('band', BANDS);
  const isForAuditors = id === 'patch-compliance';
  const frameworks = api.useQuery('get', '/api/metrics/compliance').data?.frameworks ?? [];
  const framework = isForAuditors ? url.get('framework') : undefined;
  const filters = {
    framework,
    band,
    owner: url.get('owner'),
    tag: url.get('tag'),
    from: url.get('from'),
    to: url.get('to'),
  };
  const body = { type: id, filters };
  const preview = useQuery({
    queryKey: ['report', body],
    queryFn: async ({ signal }) => (await send('/api/reports/generate', body, signal)).text(),
    refetchOnWindowFocus: false,
  });
  return (
    <Panel
      title={name}
      actions={
        <Group gap="xs">
          <DownloadButton size="xs" path="/api/reports/generate" json={body}>
            Download HTML
          </DownloadButton>
          <DownloadButton size="xs" variant="filled" path="/api/reports/generate/pdf" json={body}>
            Download PDF
          </DownloadButton>
        </Group>
      }
    >
      <Text size="sm" c="dimmed">
        {description}
      </Text>
      <Group gap="xs" my="sm">
        <UrlInput name="owner" label="Owner" placeholder="All" />
        <UrlInput name="tag" label="Tag" placeholder="All" />
        <Select
          size="xs"
          w={150}
          label="Band"
          placeholder="All"
          data={BANDS}
          value={band ?? null}
          onChange={(value) => url.set({ band: value })}
          clearable
        />
        <PeriodInputs />
        {isForAuditors && (
          <Select
            size="xs"
            w={190}
            label="Framework"
            placeholder="As in the settings"
            data={frameworks.map((one) => ({ value: one.id, label: one.name }))}
            value={framework ?? null}
            onChange={(value) => url.set({ framework: value })}
            clearable
          />
        )}
      </Group>
      <Loaded query={preview} rows={12}>
        {(html) => (
          <iframe
            key={html}
            className="report-preview"
            title="Preview of the report"
            sandbox=""
            srcDoc={withNonce(html)}
          />
        )}
      </Loaded>
    </Panel>
  );
}

/** The frame inherits this page's policy, which admits a style element only with the nonce. A report has just one. */
function withNonce(html: string): string {
  return html.replace('<style>', `<style nonce="${STYLE_NONCE}">`);
}
