import {
  Boxes,
  Bug,
  ClipboardCheck,
  Download,
  FileText,
  Inbox,
  ListChecks,
  MessagesSquare,
  Server,
  Settings as Cog,
  ShieldAlert,
  ShieldOff,
  Stamp,
  Sunrise,
  Ticket,
  Upload,
} from 'lucide-react';
import { lazy } from 'react';
import type { PageEntry } from '../shared/shell';
import type { Permission } from './session';

const Home = lazy(() => import('./setup/home-page'));
const Fixes = lazy(() => import('./findings/fixes-page'));
const Findings = lazy(() => import('./findings/findings-page'));
const Exceptions = lazy(() => import('./exceptions/exceptions-page'));
const Requests = lazy(() => import('./requests/requests-page'));
const Tickets = lazy(() => import('./tickets/tickets-page'));
const Assets = lazy(() => import('./assets/assets-page'));
const Asset = lazy(() => import('./assets/asset-page'));
const Components = lazy(() => import('./components/components-page'));
const Import = lazy(() => import('./import/import-page'));
const Cves = lazy(() => import('./cves/cves-page'));
const Cve = lazy(() => import('./cves/cve-page'));
const Triage = lazy(() => import('./triage/triage-page'));
const Chat = lazy(() => import('./chat/chat-page'));
const Reports = lazy(() => import('./reports/reports-page'));
const Compliance = lazy(() => import('./reports/compliance-page'));
const Exports = lazy(() => import('./reports/exports-page'));
const Settings = lazy(() => import('./settings/settings-page'));

/** The routes, in the order of the navigation. A page needs `read` unless it says otherwise. */
export const PAGES: (PageEntry & { needs?: Permission })[] = [
  { path: '/', element: <Home />, nav: { label: 'Today', icon: Sunrise } },
  { path: '/fixes', element: <Fixes />, nav: { label: 'Fix plan', icon: ListChecks } },
  { path: '/findings', element: <Findings />, nav: { label: 'Findings', icon: ShieldAlert } },
  { path: '/triage', element: <Triage />, nav: { label: 'Triage', icon: Inbox } },
  { path: '/requests', element: <Requests />, nav: { label: 'Requests', icon: Stamp } },
  { path: '/tickets', element: <Tickets />, nav: { label: 'Tickets', icon: Ticket } },
  { path: '/exceptions', element: <Exceptions />, nav: { label: 'Exceptions', icon: ShieldOff } },
  { path: '/assets', element: <Assets />, nav: { label: 'Assets', icon: Server } },
  { path: '/assets/:id', element: <Asset /> },
  { path: '/components', element: <Components />, nav: { label: 'Components', icon: Boxes } },
  { path: '/import', element: <Import />, nav: { label: 'Import', icon: Upload } },
  { path: '/cves', element: <Cves />, nav: { label: 'CVEs', icon: Bug } },
  { path: '/cves/:id', element: <Cve /> },
  { path: '/chat', element: <Chat />, nav: { label: 'Chat', icon: MessagesSquare } },
  { path: '/reports', element: <Reports />, nav: { label: 'Reports', icon: FileText, group: 'Share' } },
  {
    path: '/compliance',
    element: <Compliance />,
    nav: { label: 'Compliance', icon: ClipboardCheck, group: 'Share' },
  },
  { path: '/exports', element: <Exports />, nav: { label: 'Exports', icon: Download, group: 'Share' } },
  { path: '/settings/*', element: <Settings />, nav: { label: 'Settings', icon: Cog, group: 'Manage' } },
];
