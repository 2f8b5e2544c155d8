import { Box, Stack, Text, Textarea } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { Form } from '../../shared/form';
import { dayAndTime, plural } from '../../shared/format';
import { Panel } from '../../shared/page';
import { Loaded } from '../../shared/states';
import { Note } from '../../shared/status';
import { api, client } from '../api';
import { useSession } from '../session';

export function Comments({ id }: { id: number }): ReactNode {
  const thread = api.useQuery('get', '/api/findings/{id}/comments', {
    params: { path: { id }, query: { limit: 1000 } },
  });
  const [draft, setDraft] = useState('');
  const mayComment = useSession().can('triage');
  return (
    <Panel title="Comments">
      <Stack gap="sm">
        <Loaded query={thread} rows={1}>
          {({ total, comments }) => (
            <>
              {total === 0 && !mayComment && <Note>Nobody has commented.</Note>}
              {comments.map(({ id: key, author, text, createdAt }) => (
                <Box key={key}>
                  <Note>
                    <b>{author}</b> · {dayAndTime(createdAt)}
                  </Note>
                  <Text size="sm" style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>
                    {text}
                  </Text>
                </Box>
              ))}
              {total > comments.length && (
                <Note>The API has {plural(total - comments.length, 'later comment')}.</Note>
              )}
            </>
          )}
        </Loaded>
        {mayComment && (
          <Form
            action="Comment"
            onSubmit={async () => {
              await client.POST('/api/findings/{id}/comments', {
                params: { path: { id } },
                body: { text: draft },
              });
              setDraft('');
            }}
          >
            {(field) => (
              <Textarea
                aria-label="Your comment"
                required
                value={draft}
                onChange={(event) => setDraft(event.target.value)}
                {...field('text')}
              />
            )}
          </Form>
        )}
      </Stack>
    </Panel>
  );
}
