import { Alert, Anchor } from '@mantine/core';
import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { plural, relative } from '../../shared/format';
import { api } from '../api';

/** While a connector fails, the figures below it quietly grow old. */
export function FailingConnectors(): ReactNode {
  const connectors = api.useQuery('get', '/api/connectors').data?.connectors ?? [];
  return connectors
    .filter(({ failures }) => failures > 0)
    .map(({ id, name, failures, succeededAt }) => (
      <Alert key={id} py={8} color="yellow" role="status" icon={<TriangleAlert size={18} />}>
        The connector {name} has failed {plural(failures, 'time')}
        {succeededAt ? ` since it last worked ${relative(succeededAt)}` : ' and has never worked'}, so
        findings may be missing or out of date.{' '}
        <Anchor
          component={Link}
          to={`/settings/connectors?runs=${id}`}
          c="inherit"
          underline="always"
          inherit
        >
          See why
        </Anchor>
      </Alert>
    ));
}
