import { Button, Stack } from '@mantine/core';
import { Upload } from 'lucide-react';
import { lazy, type ReactNode, Suspense } from 'react';
import { Link } from 'react-router';
import { day } from '../../shared/format';
import { Page, Panel } from '../../shared/page';
import { Empty } from '../../shared/states';
import { FindingDrawer } from '../findings/finding-drawer';
import { useSyncState } from '../intel-notice';
import { useSession } from '../session';
import { ExploitedProducts } from '../components/possibly-affected';
import { Changes } from './changes';
import { FailingConnectors } from './failing-connectors';
import { KeyFigures } from './key-figures';
import { MyWork } from './my-work';
import { Overdue } from './overdue';
import { TopFixes } from './top-fixes';

const Burndown = lazy(() => import('./burndown'));

export function TodayPage({
  companyName,
  hasData,
}: {
  companyName: string | null;
  hasData: boolean;
}): ReactNode {
  const intel = useSyncState()?.intel;
  const { can, teams } = useSession();
  const about = [
    companyName,
    teams?.join(', '),
    intel?.kevDate && `KEV of ${day(intel.kevDate)}`,
    intel?.epssDate && `EPSS of ${day(intel.epssDate)}`,
  ];
  const importing = can('import') && (
    <Button component={Link} to="/import" leftSection={<Upload size={16} />}>
      Import a report
    </Button>
  );
  return (
    <Page title="Today" about={about.filter(Boolean).join(' · ')} actions={hasData && importing}>
      {can('admin') && <FailingConnectors />}
      {hasData ? (
        <>
          <MyWork />
          <KeyFigures />
          <div className="columns">
            <Stack>
              <TopFixes />
              <Overdue />
            </Stack>
            <Stack>
              <ExploitedProducts />
              <Changes />
              <Suspense>
                <Burndown />
              </Suspense>
            </Stack>
          </div>
          <FindingDrawer />
        </>
      ) : (
        <Panel>
          <Empty icon={Upload} title="No reports yet" action={importing}>
            Once a scanner’s report is imported, this page shows what to fix first, what changed and what is
            overdue.
          </Empty>
        </Panel>
      )}
    </Page>
  );
}
