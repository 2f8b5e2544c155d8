import { Button, Group, NativeSelect, Stack, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { Download, Sparkles } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { words } from '../shared/format';
import { readStream, saveFile } from '../shared/http';
import { Markdown } from '../shared/markdown';
import { Failure, Loading } from '../shared/states';
import { WithCode } from '../shared/with-code';
import { api, send } from './api';
import { ModelWarning } from './model-warning';

const MODES = ['fast', 'balanced', 'quality'].map((value) => ({ value, label: words(value) }));

interface WrittenAnswerProps {
  /** A route of the assistant that streams Markdown. */
  path: string;
  /** Such as "guide". */
  noun: string;
  /** One that was written earlier. */
  kept?: string | null;
  /** Whether the route keeps its answers, and must be told to write a new one. */
  isCached?: boolean;
}

export function WrittenAnswer({ path, noun, kept, isCached }: WrittenAnswerProps): ReactNode {
  const provider = api.useQuery('get', '/api/config/provider-status').data;
  const [mode, setMode] = useState('fast');
  const [streamed, setStreamed] = useState<string | null>(null);
  const text = streamed ?? kept;
  const call = useRef<AbortController>(null);
  useEffect(() => () => call.current?.abort(), []);

  const writing = useMutation({
    meta: { quiet: true },
    async mutationFn(force: boolean) {
      const { signal } = (call.current = new AbortController());
      let part = '';
      try {
        const response = await send(path, { mode, ...(force && { force }) }, signal);
        await readStream(response, (soFar) => setStreamed((part = soFar)));
      } catch (error) {
        // In the text itself, so that half a script is not saved as if it were whole.
        if (part)
          setStreamed(`${part}\n\n**Stopped before the end.** Its ids, links and versions are unverified.`);
        if (!signal.aborted) throw error;
      }
    },
  });

  return (
    <Stack gap="sm">
      <ModelWarning warning={provider?.warning} />
      <Group gap="xs">
        {writing.isPending ? (
          <Button size="xs" variant="default" onClick={() => call.current?.abort()}>
            Stop
          </Button>
        ) : (
          <Button
            size="xs"
            leftSection={<Sparkles size={14} />}
            disabled={!provider?.ready}
            onClick={() => writing.mutate(Boolean(isCached && text))}
          >
            Write the {noun} {text && 'again'}
          </Button>
        )}
        {provider?.ready && (
          <NativeSelect
            size="xs"
            aria-label="Mode"
            data={MODES}
            value={mode}
            onChange={(event) => setMode(event.target.value)}
          />
        )}
        {text && !writing.isPending && (
          <Button
            size="xs"
            variant="default"
            leftSection={<Download size={14} />}
            onClick={() => saveFile(new Blob([text]), `${noun}.md`)}
          >
            Save
          </Button>
        )}
      </Group>
      {provider && !provider.ready && (
        <Text size="sm" c="dimmed">
          <WithCode>{provider.problem}</WithCode>
        </Text>
      )}
      {writing.error && <Failure error={writing.error} />}
      {text ? <Markdown isFinished={!writing.isPending}>{text}</Markdown> : writing.isPending && <Loading />}
    </Stack>
  );
}
