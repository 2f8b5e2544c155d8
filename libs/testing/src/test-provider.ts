import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type Provider from 'oidc-provider';

const CLIENT = { clientId: 'trisage', clientSecret: 'a-secret-for-tests' };
const LOGIN_PAGE =
  '<!doctype html><link rel="icon" href="data:,"><form><input name="login" aria-label="Login"><button>Log in</button></form>';

/** The real oidc-provider, on loopback. Like Okta, it gives the groups only in userinfo. */
export class TestProvider {
  /** Each login's claims. */
  readonly people: Record<string, object> = {};
  /** Replaces these parameters of the authorization request, as someone in between could. */
  replaced: Record<string, string> = {};
  /** All but discovery is then answered by a provider of another name, with the same keys. */
  isAnotherIssuer = false;
  private providers!: { own: Provider; other: Provider };
  private readonly server = createServer((request, response) => {
    this.answer(request, response).catch((error: unknown) => response.writeHead(500).end(String(error)));
  });

  static async start(redirectUri: string): Promise<TestProvider> {
    const { default: Provider } = await import('oidc-provider');
    const started = new TestProvider();
    await once(started.server.listen(0, '127.0.0.1'), 'listening');
    const key = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' });
    const named = (issuer: string): Provider =>
      new Provider(issuer, {
        clients: [
          { client_id: CLIENT.clientId, client_secret: CLIENT.clientSecret, redirect_uris: [redirectUri] },
        ],
        jwks: { keys: [key] },
        cookies: { keys: ['a-key-for-tests'] },
        claims: { profile: ['name', 'groups'], email: ['email'] },
        ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
        pkce: { required: () => true },
        // Its own pages load a font from the internet.
        features: { devInteractions: { enabled: false } },
        renderError: (context, error) => void (context.body = error),
        findAccount: (_context, sub) => ({ accountId: sub, claims: () => ({ sub, ...started.people[sub] }) }),
      });
    const { issuer } = started.client;
    started.providers = { own: named(issuer), other: named(issuer.replace('localhost', '127.0.0.1')) };
    return started;
  }

  /** By name, so that to a browser it is another site than the server under test. */
  get client(): typeof CLIENT & { issuer: string } {
    return { ...CLIENT, issuer: `http://localhost:${(this.server.address() as AddressInfo).port}` };
  }

  async stop(): Promise<void> {
    this.server.closeAllConnections();
    await once(this.server.close(), 'close');
  }

  private async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { pathname, searchParams } = new URL(request.url ?? '', this.client.issuer);
    const provider =
      this.providers[this.isAnotherIssuer && !pathname.startsWith('/.well-known') ? 'other' : 'own'];
    if (pathname === '/auth') {
      for (const [name, value] of Object.entries(this.replaced)) searchParams.set(name, value);
      request.url = `/auth?${searchParams}`;
    }
    if (!pathname.startsWith('/interaction/')) return provider.callback()(request, response);
    const accountId = searchParams.get('login');
    if (!accountId) return void response.writeHead(200, { 'content-type': 'text/html' }).end(LOGIN_PAGE);
    const grant = new provider.Grant({ accountId, clientId: CLIENT.clientId });
    grant.addOIDCScope('openid profile email');
    await provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  }
}
