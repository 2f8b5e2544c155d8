import { Button, Group, SegmentedControl } from '@mantine/core';
import { PlugZap } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { words } from '../../shared/format';
import { Page, Panel } from '../../shared/page';
import { Empty, Loaded } from '../../shared/states';
import { useUrlState } from '../../shared/url-state';
import { WithCode } from '../../shared/with-code';
import { api } from '../api';
import { ModelWarning } from '../model-warning';
import { useSession } from '../session';
import { useChat } from './use-chat';
import { Conversation } from './conversation';

const MODES = ['fast', 'balanced', 'quality'] as const;

export default function ChatPage(): ReactNode {
  const url = useUrlState();
  const mode = url.oneOf('mode', MODES) ?? 'fast';
  const cveId = url.get('cve');
  const chat = useChat({ mode, cveId });
  const status = api.useQuery('get', '/api/config/provider-status', undefined, {
    refetchOnWindowFocus: false,
  });
  const canSetUp = useSession().can('admin');
  return (
    <Page
      title="Chat"
      about={
        cveId
          ? `About ${cveId}.`
          : 'Ask about your fixes, assets and CVEs. The model is given facts from your findings.'
      }
      actions={
        status.data?.ready && (
          <>
            <SegmentedControl
              size="xs"
              aria-label="Mode"
              value={mode}
              onChange={(value) => url.set({ mode: value })}
              data={MODES.map((value) => ({ value, label: words(value) }))}
            />
            <Button
              size="xs"
              variant="default"
              disabled={chat.isWriting || chat.turns.length === 0}
              onClick={chat.clear}
            >
              New chat
            </Button>
          </>
        )
      }
    >
      <ModelWarning warning={status.data?.warning} />
      <Loaded query={status}>
        {({ ready, problem, modes }) =>
          ready || chat.turns.length > 0 ? (
            <Conversation chat={chat} model={modes[mode].model} />
          ) : (
            <Panel>
              <Empty
                icon={PlugZap}
                title="Chat needs a language model"
                action={
                  <Group gap="xs">
                    {canSetUp && (
                      <Button component={Link} to="/settings/model">
                        Connect a model
                      </Button>
                    )}
                    <Button
                      variant="default"
                      loading={status.isFetching}
                      onClick={() => void status.refetch()}
                    >
                      Check again
                    </Button>
                  </Group>
                }
              >
                <WithCode>{problem}</WithCode> Scores, fix plans and reports all work without one.
              </Empty>
            </Panel>
          )
        }
      </Loaded>
    </Page>
  );
}
