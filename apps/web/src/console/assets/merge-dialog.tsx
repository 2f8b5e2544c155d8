import { Radio, Stack, Text, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useNavigate } from 'react-router';
import { FormDialog } from '../../shared/form-dialog';
import { plural } from '../../shared/format';
import { announce, queryClient } from '../../shared/mount';
import { Loaded } from '../../shared/states';
import { api, client, type Schemas } from '../api';

const MOST_OFFERED = 6;

export function MergeDialog({ asset, onClose }: { asset: Schemas['Asset']; onClose(): void }): ReactNode {
  const navigate = useNavigate();
  const [search, setSearch] = useState('');
  const [q] = useDebouncedValue(search.trim(), 250);
  // A host cannot become part of anything but a host.
  const query = {
    q: q || undefined,
    kind: asset.kind === 'host' ? asset.kind : undefined,
    limit: MOST_OFFERED,
  };
  const found = api.useQuery(
    'get',
    '/api/assets',
    { params: { query } },
    { placeholderData: keepPreviousData },
  );
  return (
    <FormDialog
      title={`Merge ${asset.name} into another asset`}
      action="Merge"
      size="lg"
      onClose={onClose}
      onSubmit={async ({ text }) => {
        const into = Number(text('into'));
        if (!into) throw new Error('Choose the asset to keep.');
        const merged = { params: { path: { id: asset.id } } };
        const { data } = await client.POST('/api/assets/{id}/merge', { ...merged, body: { into } });
        announce(`Merged ${asset.name} into ${data?.name}.`);
        // Otherwise this page would ask for the asset again before it has been left.
        for (const path of ['/api/assets/{id}', '/api/assets/{id}/paths'])
          queryClient.removeQueries({ queryKey: ['get', path, merged] });
        await navigate(`/assets/${into}`, { replace: true });
      }}
    >
      {() => (
        <>
          <TextInput
            label="The asset to keep"
            placeholder="Name or address"
            value={search}
            onChange={({ target }) => setSearch(target.value)}
            // Enter here means to search, and must not merge.
            onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
            data-autofocus
          />
          <Loaded query={found}>
            {({ assets }) => {
              const others = assets.filter(({ id }) => id !== asset.id);
              return (
                <Stack gap="xs" role="radiogroup" aria-label="Assets found">
                  {others.length === 0 && <Text size="sm">No other asset matches.</Text>}
                  {others.map(({ id, name, kind, addresses, owner, openFindings }) => (
                    <Radio
                      key={id}
                      name="into"
                      value={id}
                      label={name}
                      description={[kind, ...addresses, owner, plural(openFindings, 'open finding')]
                        .filter(Boolean)
                        .join(' · ')}
                    />
                  ))}
                </Stack>
              );
            }}
          </Loaded>
          <Text size="sm">
            The asset that you keep gets the names, tags, scans and decisions of {asset.name}. Where both have
            an owner or a context, its own stays. Nothing is closed. <b>A merge cannot be undone.</b>
          </Text>
        </>
      )}
    </FormDialog>
  );
}
