import { Box, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { BandBadge } from '../../shared/band';
import { day } from '../../shared/format';
import { OutsideLink, PageLink } from '../../shared/links';
import { Facts, Panel } from '../../shared/page';
import type { Schemas } from '../api';
import { AssetLink, Deadline, Detail } from '../cells';
import { ShortList } from '../short-list';

export interface CveProps {
  cve: Schemas['CveDetail'];
}

function linksTo(urls: string[]): ReactNode {
  return (
    urls.length > 0 && (
      <ShortList items={urls} shown={3}>
        {(url) => (
          <Text size="sm" truncate>
            <OutsideLink href={url}>{url.replace(/^https:\/\//, '')}</OutsideLink>
          </Text>
        )}
      </ShortList>
    )
  );
}

export function AffectedAssets({ cve: { id, affectedAssets } }: CveProps): ReactNode {
  if (affectedAssets.length === 0) return null;
  return (
    <Panel
      title="Your affected assets"
      hint="Each is scored by its worst open finding that names this CVE, in its own context."
      actions={<PageLink to={`/findings?cve=${id}`}>The findings</PageLink>}
    >
      <ShortList items={affectedAssets}>
        {(asset) => (
          <Group gap="sm">
            <BandBadge band={asset.band} score={asset.score} />
            <Box flex="1 1 180px" miw={0}>
              <AssetLink id={asset.id} name={asset.name} />
              <Detail lines={2}>
                {[
                  asset.locations.join(', '),
                  asset.installedVersion,
                  asset.fix && `Fix: ${asset.fix}`,
                  asset.owner,
                ]
                  .filter(Boolean)
                  .join(' · ')}
              </Detail>
            </Box>
            <Deadline dueAt={asset.dueAt} />
          </Group>
        )}
      </ShortList>
    </Panel>
  );
}

export function FixFacts({ cve }: CveProps): ReactNode {
  return (
    <Panel title="How to fix it" hint="From the CVE’s record and CISA KEV. No model is involved.">
      <Facts
        rows={[
          ['Fixed in', cve.fixedVersions.join(', ') || 'The record names no version'],
          ['CISA requires', cve.requiredAction],
          ['US federal deadline', cve.kevDueDate],
          ['Patches', linksTo(cve.patchLinks)],
          ['Advisories', linksTo(cve.advisoryLinks)],
        ]}
      />
    </Panel>
  );
}

export function RecordFacts({ cve }: CveProps): ReactNode {
  const list = (items: string[]): ReactNode =>
    items.length > 0 && (
      <ShortList items={items} shown={3}>
        {(item) => item}
      </ShortList>
    );
  const named = (items: { id: string; name: string | null }[]): ReactNode =>
    list([...new Set(items.map(({ id, name }) => `${id} ${name ?? ''}`))]);
  return (
    <Panel title="The record">
      <Facts
        rows={[
          ['Published', day(cve.publishedAt)],
          ['Source', cve.source],
          ['CVSS vector', cve.cvssVector],
          ['Weaknesses', named(cve.weaknesses)],
          ['Techniques', named(cve.techniques)],
          ['Products', list(cve.affectedProducts)],
          ['References', linksTo(cve.references.map(({ url }) => url))],
        ]}
      />
    </Panel>
  );
}
