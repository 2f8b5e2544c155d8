import { Box, Button, Group, Loader, Paper, Stack, Text, Textarea } from '@mantine/core';
import { MessagesSquare, SendHorizontal, Square } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { Markdown } from '../../shared/markdown';
import { Empty, Failure } from '../../shared/states';
import { Note } from '../../shared/status';
import { type Chat, type Turn } from './use-chat';

const STARTERS = [
  'What should I fix first, and why?',
  'Am I affected by Log4Shell?',
  'Draft a patching plan for this week.',
];

export function Conversation({ chat, model }: { chat: Chat; model: string | null }): ReactNode {
  const { turns, isWriting } = chat;
  const [draft, setDraft] = useState('');
  const log = useRef<HTMLDivElement>(null);
  // Someone who has scrolled up to read is left there.
  const isFollowing = useRef(true);
  useEffect(() => {
    if (isFollowing.current) log.current?.scrollTo(0, log.current.scrollHeight);
  }, [turns]);
  const submit = (): void => {
    if (isWriting || !draft.trim()) return;
    isFollowing.current = true;
    chat.ask(draft.trim());
    setDraft('');
  };
  return (
    <Paper withBorder display="flex" h="max(420px, 100dvh - 180px)" style={{ flexDirection: 'column' }}>
      <Box
        ref={log}
        flex={1}
        p="md"
        role="log"
        aria-label="Conversation"
        aria-busy={isWriting}
        tabIndex={0}
        style={{ overflowY: 'auto' }}
        onScroll={({ currentTarget: box }) =>
          (isFollowing.current = box.scrollHeight - box.scrollTop - box.clientHeight < 60)
        }
      >
        <Stack maw={800} mx="auto">
          {turns.length === 0 && (
            <Empty
              icon={MessagesSquare}
              title="Ask anything about your vulnerabilities"
              action={STARTERS.map((question) => (
                <Button key={question} variant="default" size="xs" onClick={() => chat.ask(question)}>
                  {question}
                </Button>
              ))}
            >
              Name a CVE or an asset, and its facts go to the model with your question.
            </Empty>
          )}
          {turns.map((turn, index) => (
            <Exchange
              key={index}
              {...turn}
              retry={index === turns.length - 1 ? () => chat.ask(turn.question, true) : undefined}
            />
          ))}
        </Stack>
      </Box>
      <Stack gap={6} p="md" pt={4} w="100%" maw={832} mx="auto">
        <Group gap="xs" wrap="nowrap" align="flex-end">
          <Textarea
            flex={1}
            aria-label="Your question"
            placeholder="Ask a question"
            autosize
            maxRows={6}
            autoFocus
            value={draft}
            onChange={({ target }) => setDraft(target.value)}
            onKeyDown={(event) => {
              if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
              event.preventDefault();
              submit();
            }}
          />
          <Button
            variant={isWriting ? 'default' : 'filled'}
            leftSection={isWriting ? <Square size={14} /> : <SendHorizontal size={15} />}
            onClick={isWriting ? chat.stop : submit}
          >
            {isWriting ? 'Stop' : 'Send'}
          </Button>
        </Group>
        <Note>
          Written by {model ?? 'a model'}, which can be wrong. Ids, links and versions that are not in the
          facts are marked unverified.
        </Note>
      </Stack>
    </Paper>
  );
}

function Exchange({ question, answer, ending, retry }: Turn & { retry?: () => void }): ReactNode {
  return (
    <>
      <Paper bg="var(--sunken)" px="sm" py={8} ml="auto" maw="85%">
        <Text size="sm" style={{ whiteSpace: 'pre-wrap' }}>
          {question}
        </Text>
      </Paper>
      <div>
        <Markdown isFinished={ending === 'done'}>{answer}</Markdown>
        {ending === 'writing' && <Loader type="dots" size="sm" role="status" aria-label="Writing" />}
        {ending === 'stopped' && (
          <Note>Stopped before the end, so its ids, links and versions are unverified.</Note>
        )}
        {typeof ending === 'object' && <Failure error={ending.error} retry={retry} />}
      </div>
    </>
  );
}
