import { Alert, Button } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { Form } from '../../shared/form';
import { PageLink } from '../../shared/links';
import { client, useSession } from '../api';
import { Card, EmailInput, NewPasswordInput } from './card';

const TO_SIGN_IN = <PageLink to="/sign-in">Sign in instead</PageLink>;

export function SignUpPage(): ReactNode {
  const [sentTo, setSentTo] = useState<string | null>(null);
  if (sentTo) return <Sent onBack={() => setSentTo(null)}>Open the link for {sentTo} to go on.</Sent>;
  return (
    <Card title="Create an account" about="You get a link to confirm the address. Then you can make a key.">
      <Form
        action="Create account"
        aside={TO_SIGN_IN}
        onSubmit={async ({ raw }) => {
          await client.POST('/account/sign-up', { body: { email: raw('email'), password: raw('password') } });
          setSentTo(raw('email'));
        }}
      >
        {(field) => (
          <>
            <EmailInput {...field('email')} />
            <NewPasswordInput {...field('password')} />
          </>
        )}
      </Form>
    </Card>
  );
}

export function ForgotPage(): ReactNode {
  const [sentTo, setSentTo] = useState<string | null>(null);
  if (sentTo)
    return (
      <Sent onBack={() => setSentTo(null)}>
        If {sentTo} has an account, it gets a link that is good for an hour.
      </Sent>
    );
  return (
    <Card title="Reset your password" about="You get a link for choosing a new one. Your keys keep working.">
      <Form
        action="Send the link"
        aside={TO_SIGN_IN}
        onSubmit={async ({ raw }) => {
          await client.POST('/account/forgot-password', { body: { email: raw('email') } });
          setSentTo(raw('email'));
        }}
      >
        {(field) => <EmailInput {...field('email')} />}
      </Form>
    </Card>
  );
}

function Sent({ onBack, children }: { onBack(): void; children: ReactNode }): ReactNode {
  const { sends_mail } = useSession();
  return (
    <Card title={sends_mail ? 'Check your mail' : 'Ask for your link'} about={children}>
      {!sends_mail && (
        <Alert color="yellow">
          This server has no mail set up, so it writes links to its log. If you run it, look there; otherwise
          ask whoever does.
        </Alert>
      )}
      <Button variant="default" onClick={onBack}>
        Ask again, or use another address
      </Button>
    </Card>
  );
}
