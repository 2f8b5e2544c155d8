import { type ReactNode, useState } from 'react';
import { Loaded } from '../../shared/states';
import { api } from '../api';
import { useSession } from '../session';
import { TodayPage } from '../today/today-page';
import { Wizard } from './wizard';

/** An install that has imports needs no wizard, however they came. */
export default function HomePage(): ReactNode {
  const { can, teams } = useSession();
  // A team's findings may all come from reports that cover other teams too, and so are not listed.
  const assets = api.useQuery(
    'get',
    '/api/assets',
    { params: { query: { limit: 1 } } },
    { enabled: teams !== null },
  );
  const settings = api.useQuery('get', '/api/config/settings');
  const imports = api.useQuery('get', '/api/scanner/imports', { params: { query: { limit: 1 } } });
  const entered = api.useQuery(
    'get',
    '/api/findings',
    { params: { query: { scanner: 'manual', state: 'all', limit: 1 } } },
    { enabled: imports.data?.total === 0 },
  );
  // The wizard's own import must not take it away while it has more to do or say.
  const [wasEmpty, setWasEmpty] = useState(false);
  if (!wasEmpty && imports.data?.total === 0 && !imports.isFetching) setWasEmpty(true);
  return (
    <Loaded query={settings}>
      {(current) => (
        <Loaded query={imports}>
          {({ total }) =>
            !current.setupComplete && (total === 0 || wasEmpty) && can('admin') ? (
              <Wizard settings={current} />
            ) : (
              <TodayPage
                companyName={current.companyName}
                hasData={
                  total > 0 || Boolean(entered.data?.total) || (teams !== null && assets.data?.total !== 0)
                }
              />
            )
          }
        </Loaded>
      )}
    </Loaded>
  );
}
