import { Alert, Button } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { Form } from '../../shared/form';
import { PageLink } from '../../shared/links';
import { announce } from '../../shared/mount';
import { client, useSession } from '../api';
import { Card, EmailInput, NewPasswordInput } from './card';

const TO_SIGN_IN = <PageLink to="/sign-in">Sign in instead</PageLink>;

interface SignUp {
  email: string;
  password: string;
}

const signUp = (body: SignUp): Promise<unknown> => client.POST('/account/sign-up', { body });
const askForReset = (email: string): Promise<unknown> =>
  client.POST('/account/forgot-password', { body: { email } });

export function SignUpPage(): ReactNode {
  const [sent, setSent] = useState<SignUp | null>(null);
  if (sent)
    return (
      <Sent resend={() => signUp(sent)} onBack={() => setSent(null)}>
        Open the link for {sent.email} to go on.
      </Sent>
    );
  return (
    <Card title="Create an account" about="You get a link to confirm the address. Then you can make a key.">
      <Form
        action="Create account"
        aside={TO_SIGN_IN}
        onSubmit={async ({ raw }) => {
          const given = { email: raw('email'), password: raw('password') };
          await signUp(given);
          setSent(given);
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
      <Sent resend={() => askForReset(sentTo)} onBack={() => setSentTo(null)}>
        If {sentTo} has an account, it gets a link that is good for an hour.
      </Sent>
    );
  return (
    <Card title="Reset your password" about="You get a link for choosing a new one. Your keys keep working.">
      <Form
        action="Send the link"
        aside={TO_SIGN_IN}
        onSubmit={async ({ raw }) => {
          await askForReset(raw('email'));
          setSentTo(raw('email'));
        }}
      >
        {(field) => <EmailInput {...field('email')} />}
      </Form>
    </Card>
  );
}

interface SentProps {
  resend(): Promise<unknown>;
  onBack(): void;
  children: ReactNode;
}

function Sent({ resend, onBack, children }: SentProps): ReactNode {
  const { sends_mail } = useSession();
  return (
    <Card title={sends_mail ? 'Check your mail' : 'Ask for your link'} about={children}>
      {!sends_mail && (
        <Alert color="yellow">
          This server has no mail set up, so it writes links to its log. If you run it, look there; otherwise
          ask whoever does.
        </Alert>
      )}
      <Form
        action="Send it again"
        aside={
          <Button variant="default" onClick={onBack}>
            Use another address
          </Button>
        }
        onSubmit={() => resend().then(() => announce('It was sent again.'))}
      >
        {() => null}
      </Form>
    </Card>
  );
}
