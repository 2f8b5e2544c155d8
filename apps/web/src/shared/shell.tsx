import {
  ActionIcon,
  Alert,
  AppShell,
  Box,
  Burger,
  Group,
  NavLink,
  Text,
  useComputedColorScheme,
  useMantineColorScheme,
} from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { BookOpen, Compass, FlaskConical, type LucideIcon, Moon, Sun } from 'lucide-react';
import { type ReactNode, Suspense, useEffect } from 'react';
import { Link, matchPath, Route, Routes, useLocation } from 'react-router';
import { ErrorBoundary } from './error-boundary';
import { fetchOrThrow } from './http';
import { PageLink } from './links';
import logo from './logo.svg';
import { Page } from './page';
import { Empty, Loading } from './states';

export interface PageEntry {
  /** End it with `/*` for a page with routes of its own. */
  path: string;
  element: ReactNode;
  /** Left out for a page that is reached only by links. Neighbours with one `group` share a heading. */
  nav?: { label: string; icon: LucideIcon; group?: string };
}

interface ShellProps {
  pages: PageEntry[];
  /** Beside the name, as in "Trisage API". */
  product?: string;
  /** In the middle of the header, and at its end. */
  search?: ReactNode;
  account?: ReactNode;
  /** Above every page. */
  notice?: ReactNode;
}

export function Shell({ pages, product, search, account, notice }: ShellProps): ReactNode {
  const [opened, { toggle, close }] = useDisclosure();
  const { pathname } = useLocation();
  useEffect(() => void window.scrollTo(0, 0), [pathname]);
  return (
    <AppShell
      header={{ height: 52 }}
      navbar={{ width: 204, breakpoint: 'sm', collapsed: { mobile: !opened } }}
      padding={{ base: 'sm', sm: 'lg' }}
    >
      <AppShell.Header>
        <Group h="100%" px="md" gap="sm" wrap="nowrap">
          <Burger opened={opened} onClick={toggle} hiddenFrom="sm" size="sm" aria-label="Menu" />
          <Box w={{ sm: 196 }} flex="none">
            <Brand product={product} />
          </Box>
          <Box flex={1} miw={0}>
            {search}
          </Box>
          {account}
          <ThemeToggle />
        </Group>
      </AppShell.Header>
      <AppShell.Navbar p="xs" style={{ overflowY: 'auto' }}>
        <Navigation pages={pages} onChoose={close} />
        <NavLink
          className="nav-link"
          mt="auto"
          c="dimmed"
          href="/docs"
          label="API reference"
          leftSection={<BookOpen size={17} />}
        />
      </AppShell.Navbar>
      <AppShell.Main>
        <Box maw={1500} mx="auto">
          <SampleDataBanner />
          {notice}
        </Box>
        <ErrorBoundary resetKey={pathname}>
          <Suspense fallback={<Loading />}>
            <Routes>
              {pages.map(({ path, element }) => (
                <Route key={path} path={path} element={element} />
              ))}
              <Route path="*" element={<NotFound />} />
            </Routes>
          </Suspense>
        </ErrorBoundary>
      </AppShell.Main>
    </AppShell>
  );
}

function Navigation({ pages, onChoose }: { pages: PageEntry[]; onChoose(): void }): ReactNode {
  const { pathname } = useLocation();
  const listed = pages.flatMap(({ path, nav }) => (nav ? [{ ...nav, to: path.replace(/\/\*$/, '') }] : []));
  return listed.map(({ to, label, icon: Icon, group }, index) => {
    const active = matchPath({ path: to, end: to === '/' }, pathname) !== null;
    return (
      <div key={to}>
        {group && group !== listed[index - 1]?.group && (
          <Text size="xs" c="dimmed" fw={600} px="sm" pt="md" pb={4}>
            {group}
          </Text>
        )}
        <NavLink
          className="nav-link"
          component={Link}
          to={to}
          label={label}
          leftSection={<Icon size={17} />}
          active={active}
          aria-current={active ? 'page' : undefined}
          onClick={onChoose}
        />
      </div>
    );
  });
}

export function Brand({ product }: { product?: string }): ReactNode {
  return (
    <Group gap={8} wrap="nowrap">
      <img src={logo} alt="" width={26} height={26} />
      <Text fw={700} size="lg" lts={-0.3}>
        Trisage{' '}
        <Text span inherit c="dimmed" fw={500}>
          {product}
        </Text>
      </Text>
    </Group>
  );
}

function ThemeToggle(): ReactNode {
  const { setColorScheme } = useMantineColorScheme({ keepTransitions: true });
  const other = useComputedColorScheme() === 'dark' ? 'light' : 'dark';
  return (
    <ActionIcon
      variant="default"
      size="lg"
      aria-label={`Use the ${other} theme`}
      onClick={() => setColorScheme(other)}
    >
      {other === 'dark' ? <Moon size={17} /> : <Sun size={17} />}
    </ActionIcon>
  );
}

function SampleDataBanner(): ReactNode {
  const { data } = useQuery({
    queryKey: ['health'],
    queryFn: async () =>
      (await (await fetchOrThrow(new Request('/health'))).json()) as { sampleData: boolean },
    staleTime: 'static',
  });
  if (!data?.sampleData) return null;
  return (
    <Alert mb="md" py={6} role="note" icon={<FlaskConical size={16} />}>
      <b>Sample data.</b> It is thrown away when the demo stops.
    </Alert>
  );
}

function NotFound(): ReactNode {
  return (
    <Page title="Not found">
      <Empty
        icon={Compass}
        title="There is no page at this address"
        action={<PageLink to="/">Go to the first page</PageLink>}
      />
    </Page>
  );
}
