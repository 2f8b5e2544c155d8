import { Button, Text, Tooltip } from '@mantine/core';
import { useMediaQuery } from '@mantine/hooks';
import { type ReactNode, useState } from 'react';
import { Link } from 'react-router';
import { count } from '../../shared/format';
import { Panel } from '../../shared/page';
import { Loaded } from '../../shared/states';
import { api } from '../api';

export const RISK_SCORE_HINT =
  'An asset’s risk is its worst open finding’s score, raised within that band by its other findings.';

export function Heatmap({ team, tag }: { team?: string; tag?: string }): ReactNode {
  const heatmap = api.useQuery('get', '/api/metrics/heatmap', { params: { query: { team, tag } } });
  const [showsAll, setShowsAll] = useState(false);
  const usual = useMediaQuery('(max-width: 48em)') ? 6 : 21;
  const listed = heatmap.data?.assets.length;
  if (listed === 0) return null;
  const toggle = listed !== undefined && listed > usual && (
    <Button size="compact-xs" variant="default" onClick={() => setShowsAll(!showsAll)}>
      {showsAll ? 'Show fewer' : `Show ${listed}`}
    </Button>
  );
  return (
    <Panel title="Riskiest assets" hint={RISK_SCORE_HINT} actions={toggle}>
      <Loaded query={heatmap}>
        {({ assets }) => (
          <div className="heatmap">
            {assets.slice(0, showsAll ? undefined : usual).map((asset) => (
              <Tooltip
                key={asset.id}
                openDelay={300}
                label={`${asset.name}: ${count(asset.overdueFindings)} overdue. First: ${asset.recommendedActions[0] ?? 'no fix is known.'}`}
              >
                <Link className="heat-tile" data-band={asset.band} to={`/assets/${asset.id}`}>
                  <Text size="xs" fw={650} c="var(--band-text)">
                    <Text span fz="lg" fw={700}>
                      {asset.riskScore}
                    </Text>{' '}
                    {asset.band}
                  </Text>
                  <Text size="xs" fw={600} truncate>
                    {asset.name}
                  </Text>
                  <Text size="xs" truncate>
                    {count(asset.openFindings)} open
                    {asset.kevFindings > 0 && ` · ${count(asset.kevFindings)} in KEV`}
                  </Text>
                </Link>
              </Tooltip>
            ))}
          </div>
        )}
      </Loaded>
    </Panel>
  );
}
