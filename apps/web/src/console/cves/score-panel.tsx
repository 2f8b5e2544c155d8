import { SegmentedControl, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { LayersChart } from '../../shared/layers-chart';
import { Panel } from '../../shared/page';
import { api, type Schemas } from '../api';

export function ScorePanel({ cve }: { cve: Schemas['CveDetail'] }): ReactNode {
  const [view, setView] = useState('Baseline');
  const own = api.useQuery(
    'post',
    '/api/config/enterprise-score/{cveId}',
    { params: { path: { cveId: cve.id } }, body: {} },
    { enabled: cve.affectedAssetCount > 0 },
  ).data;
  const asset = own?.score === own?.baseline ? null : own?.asset;
  const inContext = own && asset && view !== 'Baseline';
  const { layers, band, reasoning } = inContext ? own : cve;
  return (
    <Panel
      title="Why this score"
      hint={`The seven layers of TRIS ${cve.trisVersion} add up to the score. The last two need an asset’s context.`}
      actions={
        asset && (
          <SegmentedControl
            size="xs"
            aria-label="Context"
            data={['Baseline', 'Your asset']}
            value={view}
            onChange={setView}
          />
        )
      }
    >
      <LayersChart layers={layers} band={band} />
      <Text size="sm" mt="sm">
        {inContext && <b>On {asset.name}. </b>}
        {reasoning}
      </Text>
    </Panel>
  );
}
