import { Button, Group, SimpleGrid } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { Link, useParams } from 'react-router';
import { BandBadge } from '../../shared/band';
import { ConfirmDialog } from '../../shared/confirm-dialog';
import { day, dayAndTime, plural, words } from '../../shared/format';
import { Facts, Hint, Page, Panel } from '../../shared/page';
import { Empty, Loaded } from '../../shared/states';
import { api, client, type Schemas } from '../api';
import { AssetComponents } from '../components/asset-components';
import { FindingsTable } from '../findings/findings-table';
import { AddFindingButton } from '../findings/manual-dialog';
import { useSession } from '../session';
import { AssetEditor } from './asset-editor';
import { AssetLines } from './asset-lines';
import { AttackPaths } from './attack-paths';
import { CONTEXT_FIELDS, contextWord } from './context-fields';
import { RISK_SCORE_HINT } from './heatmap';
import { MergeDialog } from './merge-dialog';

export default function AssetPage(): ReactNode {
  const id = Number(useParams()['id']);
  const detail = api.useQuery('get', '/api/assets/{id}', { params: { path: { id } } });
  return (
    <Loaded query={detail} rows={10}>
      {(asset) => (
        <Page
          title={asset.name}
          about={
            <Group gap="xs" mt={4}>
              <BandBadge band={asset.band} score={asset.riskScore} />
              <Hint>{RISK_SCORE_HINT}</Hint>
              {words(asset.kind)} ·{' '}
              {asset.retired
                ? `retired on ${day(asset.retiredAt)}`
                : plural(asset.openFindings, 'open finding')}
            </Group>
          }
          actions={<Actions asset={asset} />}
        >
          <SimpleGrid cols={{ base: 1, md: 2 }}>
            <Panel title="About it">
              <Facts
                rows={[
                  ['Owner', asset.owner ?? 'Nobody'],
                  ['Tags', asset.tags.join(', ')],
                  ['Addresses', asset.addresses.join(', ')],
                  ['Other names', asset.aliases.join(', ')],
                  ['System', asset.os],
                  ['Last scan', asset.lastScanAt ? dayAndTime(asset.lastScanAt) : 'Never'],
                  [
                    'Last signed-in scan',
                    asset.kind === 'host' &&
                      (asset.lastCredentialedScanAt ? dayAndTime(asset.lastCredentialedScanAt) : 'Never'),
                  ],
                  ...Object.entries(asset.attributes).map(([name, value]): [string, string] => [
                    words(name),
                    value,
                  ]),
                ]}
              />
            </Panel>
            <Panel
              title="Context"
              hint="It sets the exposure and business layers of each finding’s score. Unknown changes nothing."
            >
              <Facts
                rows={CONTEXT_FIELDS.map(({ name, label }) => [label, contextWord(asset.context[name])])}
              />
            </Panel>
          </SimpleGrid>
          <AssetLines asset={asset} />
          {asset.openFindings > 0 && <AttackPaths id={id} />}
          <FindingsTable
            title="Open findings"
            filters={{ asset: String(id) }}
            empty={
              <Empty
                title={
                  asset.lastScanAt ? 'No finding is open' : 'No scan has reached it, so nothing is known'
                }
              />
            }
          />
          <AssetComponents key={id} id={id} />
        </Page>
      )}
    </Loaded>
  );
}

function Actions({ asset }: { asset: Schemas['Asset'] }): ReactNode {
  const { can } = useSession();
  const [isRetiring, setRetiring] = useState(false);
  const [isMerging, setMerging] = useState(false);
  const { id } = asset;
  return (
    <>
      {can('admin') && !asset.retired && (
        <Button variant="default" onClick={() => setRetiring(true)}>
          Retire
        </Button>
      )}
      {can('admin') && (
        <Button variant="default" onClick={() => setMerging(true)}>
          Merge
        </Button>
      )}
      <Button variant="default" component={Link} to={`/fixes?asset=${id}`}>
        Its fix plan
      </Button>
      <AddFindingButton asset={asset.name} />
      {can('triage') && <AssetEditor ids={[id]} asset={asset} />}
      {isMerging && <MergeDialog asset={asset} onClose={() => setMerging(false)} />}
      {isRetiring && (
        <ConfirmDialog
          title={`Retire ${asset.name}?`}
          verb="Retire it"
          onClose={() => setRetiring(false)}
          action={() => client.POST('/api/assets/{id}/retire', { params: { path: { id } } })}
        >
          Its findings leave the open ones without counting as fixed. Any that a later report shows will
          return.
        </ConfirmDialog>
      )}
    </>
  );
}
