import { Stack, Tabs } from '@mantine/core';
import type { ReactNode } from 'react';
import { Navigate, useNavigate, useParams } from 'react-router';
import { Page } from '../../shared/page';
import { type Permission, useSession } from '../session';
import { Approvals } from './approvals';
import { AuditLog } from './audit-log';
import { Company } from './company';
import { Connectors } from './connectors';
import { Deployment, Licence } from './deployment';
import { Feeds } from './feeds';
import { Model } from './model';
import { OwnerRules } from './owner-rules';
import { SingleSignOn } from './single-sign-on';
import { SlaPolicies } from './sla-policies';
import { Tokens } from './tokens';
import { Users } from './users';
import { Webhooks } from './webhooks';

const SECTIONS: [path: string, label: string, element: ReactNode, needs?: Permission][] = [
  ['company', 'Company', <Company />],
  ['feeds', 'Feeds', <Feeds />, 'read'],
  ['sla', 'SLA policies', <SlaPolicies />],
  ['owner-rules', 'Owner rules', <OwnerRules />],
  ['approvals', 'Approvals', <Approvals />],
  ['connectors', 'Connectors', <Connectors />],
  ['webhooks', 'Webhooks', <Webhooks />],
  ['model', 'Model', <Model />],
  ['deployment', 'Deployment', <Deployment />],
  ['users', 'Users', <Users />],
  ['sso', 'Single sign-on', <SingleSignOn />],
  ['tokens', 'Tokens', <Tokens />],
  ['licence', 'Licence', <Licence />],
  ['audit', 'Audit log', <AuditLog />],
];

export default function SettingsPage(): ReactNode {
  const { can } = useSession();
  const navigate = useNavigate();
  const wanted = useParams()['*'];
  const offered = SECTIONS.filter(([, , , needs = 'admin']) => can(needs));
  const section = offered.find(([path]) => path === wanted);
  if (!section) return <Navigate to={`/settings/${offered[0]?.[0]}`} replace />;
  const [path, , element] = section;
  return (
    <Page title="Settings" about={!can('admin') && 'The other settings are for admins.'}>
      <Tabs value={path} onChange={(next) => void navigate(`/settings/${next}`)}>
        <Tabs.List mb="md">
          {offered.map(([value, label]) => (
            <Tabs.Tab key={value} value={value} px="xs">
              {label}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <Tabs.Panel value={path}>
          <Stack>{element}</Stack>
        </Tabs.Panel>
      </Tabs>
    </Page>
  );
}
