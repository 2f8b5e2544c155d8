import { Box } from '@mantine/core';
import type { ReactNode } from 'react';
import { plural } from '../../shared/format';
import { Panel } from '../../shared/page';
import { api, type Schemas } from '../api';
import { AssetLink, CveLink, Detail } from '../cells';
import { ShortList } from '../short-list';

const HINT =
  'These assets run a product that the CVE names, but no scan has shown the flaw. A version may be patched without saying so, so this makes no finding.';
const SOURCES = { NVD: 'named by NVD', issuer: 'named by the CVE’s issuer', entered: 'entered here' };

export function PossiblyAffectedAssets({ cve }: { cve: Schemas['CveDetail'] }): ReactNode {
  if (cve.possiblyAffectedCount === 0) return null;
  return (
    <Panel title={`Possibly affected: ${plural(cve.possiblyAffectedCount, 'asset')}`} hint={HINT}>
      <ShortList items={cve.possiblyAffected}>
        {({ assetId, asset, product, version, source, owner }) => (
          <Box>
            <AssetLink id={assetId} name={asset} />
            <Detail>
              {[`${product} ${version ?? 'of unknown version'}`, SOURCES[source], owner]
                .filter(Boolean)
                .join(' · ')}
            </Detail>
          </Box>
        )}
      </ShortList>
    </Panel>
  );
}

/** For Today: what the last week has brought. */
export function ExploitedProducts(): ReactNode {
  const cves =
    api.useQuery('get', '/api/changes', { params: { query: { limit: 1 } } }).data?.possiblyAffected ?? [];
  if (cves.length === 0) return null;
  return (
    <Panel title="Exploited, and possibly on your assets" hint={HINT}>
      <ShortList items={cves}>
        {({ cveId, reason, assetCount, assets }) => (
          <Box>
            <CveLink id={cveId} />
            <Detail lines={2}>{`${plural(assetCount, 'asset')}: ${assets.join(', ')}. ${reason}`}</Detail>
          </Box>
        )}
      </ShortList>
    </Panel>
  );
}
