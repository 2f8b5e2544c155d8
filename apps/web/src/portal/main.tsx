import { Button } from '@mantine/core';
import { BookOpen, House } from 'lucide-react';
import { mount } from '../shared/mount';
import { Page } from '../shared/page';
import { Shell } from '../shared/shell';
import { Empty } from '../shared/states';

const home = (
  <Page title="Trisage API" about="Scored vulnerability intelligence for your tools.">
    <Empty
      icon={BookOpen}
      title="Every route is described in the reference"
      action={
        <Button component="a" href="/docs">
          Open the reference
        </Button>
      }
    />
  </Page>
);

mount(<Shell product="API" pages={[{ path: '/', element: home, nav: { label: 'Home', icon: House } }]} />);
