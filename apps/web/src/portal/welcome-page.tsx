import { Button, Group, Paper, SimpleGrid, Stack, Text, ThemeIcon, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { BellRing, Gauge, Users } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { Copyable } from '../shared/copyable';
import { count } from '../shared/format';
import { Panel } from '../shared/page';
import { Note } from '../shared/status';
import { api } from './api';
import { firstCall } from './keys/first-call';

const OFFERS = [
  {
    icon: Gauge,
    title: 'A score that explains itself',
    text: 'Each CVE gets a TRIS score from 0 to 100, with the points of every layer and the reasons in words.',
  },
  {
    icon: Users,
    title: 'Evidence, with its source',
    text: 'CVSS, EPSS, CISA KEV, public exploits and the actors known to use it, in one answer.',
  },
  {
    icon: BellRing,
    title: 'News as it happens',
    text: 'Ask what has changed since a day or, on higher tiers, take snapshots and signed webhooks.',
  },
];

export function WelcomePage(): ReactNode {
  useDocumentTitle('Trisage API');
  const overview = api.useQuery('get', '/v1').data;
  const first = overview?.tiers[0];
  return (
    <Stack maw={920} mx="auto" gap="lg" py={{ sm: 'xl' }}>
      <Stack gap="sm" maw={780}>
        <Title order={1} fz={{ base: 28, sm: 40 }} lh={1.15} lts={-0.8}>
          Know which CVEs to fix first, and why
        </Title>
        <Text c="dimmed" size="lg">
          Scored vulnerability intelligence for your scripts, pipelines and tools.
          {first && ` A new account gets ${count(first.limit_per_day)} calls a day.`}
        </Text>
        <Group gap="sm" mt="xs">
          <Button component={Link} to="/sign-up" size="md">
            Create an account
          </Button>
          <Button component="a" href="/docs" size="md" variant="default">
            Try it in Swagger UI
          </Button>
        </Group>
      </Stack>
      <SimpleGrid cols={{ base: 1, md: 3 }}>
        {OFFERS.map(({ icon: Icon, title, text }) => (
          <Paper key={title} withBorder p="md">
            <ThemeIcon variant="light" size="lg" mb="xs">
              <Icon size={18} />
            </ThemeIcon>
            <Title order={2}>{title}</Title>
            <Text size="sm" c="dimmed" mt={4}>
              {text}
            </Text>
          </Paper>
        ))}
      </SimpleGrid>
      <Panel title="One call, once you have a key">
        <Copyable label="Example call">{firstCall('$KEY')}</Copyable>
      </Panel>
      <Note>{overview?.notice}</Note>
    </Stack>
  );
}
