import { type ReactNode, useState } from 'react';
import { PageLink } from '../../shared/links';
import { ComponentsTable } from './components-table';

export function AssetComponents({ id }: { id: number }): ReactNode {
  const [page, setPage] = useState(1);
  return (
    <ComponentsTable
      title="What it runs"
      filters={{ asset: String(id) }}
      size={10}
      page={page}
      onPage={setPage}
      actions={<PageLink to={`/components?asset=${id}`}>Search them</PageLink>}
    />
  );
}
