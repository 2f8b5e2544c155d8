import { type ReactNode, useEffect, useState } from 'react';
import { useNavigate } from 'react-router';
import { Form } from '../../shared/form';
import { PageLink } from '../../shared/links';
import { announce } from '../../shared/mount';
import { useUrlState } from '../../shared/url-state';
import { client, useSession } from '../api';
import { Card, NewPasswordInput } from './card';

/** Gives `use` the token of the mailed link, and then leaves the page that has it in its address. */
function useMailedLink(): (use: (token: string) => Promise<{ data?: { message: string } }>) => Promise<void> {
  const token = useUrlState().get('token');
  const navigate = useNavigate();
  const seemsSignedIn = useSession().account !== null;
  const [isSignedInAfter, setSignedInAfter] = useState<boolean>();
  // A reset ends the session, and the sign-in page would send on a visitor who still seems to have one.
  useEffect(() => {
    if (isSignedInAfter === seemsSignedIn) void navigate('/sign-in', { replace: true });
  }, [isSignedInAfter, seemsSignedIn, navigate]);
  return async (use) => {
    if (!token) throw new Error('This link is cut short. Open the whole of it, or ask for a new one.');
    const { data } = await use(token);
    if (data) announce(data.message);
    setSignedInAfter(Boolean((await client.GET('/account/session')).data?.account));
  };
}

/** Waits for a click, because some mail scanners run the pages that they open. */
export function VerifyPage(): ReactNode {
  const follow = useMailedLink();
  return (
    <Card
      title="Confirm your address"
      about="This makes your account, with the password given at sign-up. If it was not you who signed up, close this page."
    >
      <Form
        action="Confirm"
        aside={<PageLink to="/sign-up">Ask for a new link</PageLink>}
        onSubmit={() => follow((token) => client.POST('/account/verify', { body: { token } }))}
      >
        {() => null}
      </Form>
    </Card>
  );
}

export function ResetPage(): ReactNode {
  const follow = useMailedLink();
  return (
    <Card title="Choose a password" about="This signs you out everywhere. Your keys keep working.">
      <Form
        action="Set password"
        aside={<PageLink to="/forgot-password">Ask for a new link</PageLink>}
        onSubmit={({ raw }) =>
          follow((token) =>
            client.POST('/account/reset-password', { body: { token, password: raw('password') } }),
          )
        }
      >
        {(field) => <NewPasswordInput {...field('password')} />}
      </Form>
    </Card>
  );
}
