import {
  ClipboardCheck,
  Download,
  FileText,
  Inbox,
  MessagesSquare,
  Settings as Cog,
  Sunrise,
} from 'lucide-react';
import { lazy } from 'react';
import type { PageEntry } from '../shared/shell';
import type { Permission } from './session';

const Today = lazy(() => import('./today/today-page'));
const Triage = lazy(() => import('./triage/triage-page'));
const Chat = lazy(() => import('./chat/chat-page'));
const Reports = lazy(() => import('./reports/reports-page'));
const Compliance = lazy(() => import('./reports/compliance-page'));
const Exports = lazy(() => import('./reports/exports-page'));
const Settings = lazy(() => import('./settings/settings-page'));

/** The routes, in the order of the navigation. A page needs `read` unless it says otherwise. */
export const PAGES: (PageEntry & { needs?: Permission })[] = [
  { path: '/', element: <Today />, nav: { label: 'Today', icon: Sunrise } },
  { path: '/triage', element: <Triage />, nav: { label: 'Triage', icon: Inbox } },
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
