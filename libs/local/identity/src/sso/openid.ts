import { sendRequest } from '@trisage/http-client';
import { AddressGuard } from '@trisage/server/delivery';
import type { Settings } from '@trisage/server/platform';
import type { Configuration, CustomFetch } from 'openid-client';

const TIMEOUT_SECONDS = 15;

/** A provider is often on the company's own network. Only this machine may be reached without https. */
export const PROVIDER_ADDRESSES = new AddressGuard({
  allowHosts: ['localhost', '127.0.0.1', '::1'],
  allowPrivate: true,
});

export interface Client {
  issuer: string;
  clientId: string;
  clientSecret: string | null;
}

/** What ties the provider's answer to the browser that set out. */
export interface Checks {
  state: string;
  nonce: string;
  verifier: string;
}

export type Claims = Record<string, unknown> & { iss: string; sub: string };

/** The code flow with PKCE, against one provider. */
export class OpenId {
  private constructor(
    private readonly oidc: typeof import('openid-client'),
    private readonly config: Configuration,
  ) {}

  static async discover({ issuer, clientId, clientSecret }: Client, settings: Settings): Promise<OpenId> {
    // Loaded on demand: most installs and every command have no use for it.
    const oidc = await import('openid-client');
    const url = new URL(issuer);
    const config = await oidc.discovery(url, clientId, clientSecret ?? undefined, undefined, {
      [oidc.customFetch]: fetchWith(settings),
      timeout: TIMEOUT_SECONDS,
      execute: [
        oidc.enableNonRepudiationChecks,
        ...(url.protocol === 'http:' ? [oidc.allowInsecureRequests] : []),
      ],
    });
    return new OpenId(oidc, config);
  }

  async begin(redirectUri: string, scope: string): Promise<{ url: string; checks: Checks }> {
    const { oidc, config } = this;
    const checks = {
      state: oidc.randomState(),
      nonce: oidc.randomNonce(),
      verifier: oidc.randomPKCECodeVerifier(),
    };
    const url = oidc.buildAuthorizationUrl(config, {
      redirect_uri: redirectUri,
      scope,
      state: checks.state,
      nonce: checks.nonce,
      code_challenge: await oidc.calculatePKCECodeChallenge(checks.verifier),
      code_challenge_method: 'S256',
    });
    return { url: url.href, checks };
  }

  /** The ID token's claims. Some providers put the groups or the name only in userinfo, which is then asked too. */
  async finish(callback: URL, { state, nonce, verifier }: Checks, groupsClaim: string): Promise<Claims> {
    const { oidc, config } = this;
    const tokens = await oidc.authorizationCodeGrant(config, callback, {
      expectedState: state,
      expectedNonce: nonce,
      pkceCodeVerifier: verifier,
    });
    const claims = tokens.claims();
    if (!claims) throw new Error('The provider sent no ID token.');
    const isWhole = groupsClaim in claims && 'name' in claims;
    if (isWhole || !config.serverMetadata().userinfo_endpoint) return claims;
    return { ...(await oidc.fetchUserInfo(config, tokens.access_token, claims.sub)), ...claims };
  }
}

function fetchWith({ proxies }: Settings): CustomFetch {
  return async (url, { method, headers, body, signal }) => {
    const answer = await sendRequest(new URL(url), {
      proxies,
      addressRule: PROVIDER_ADDRESSES,
      method: method === 'POST' ? 'POST' : 'GET',
      headers,
      body: body instanceof URLSearchParams ? body.toString() : undefined,
      signal,
    });
    const received = Object.entries(answer.headers).map(([name, value]): [string, string] => [
      name,
      String(value),
    ]);
    return new Response((await answer.text()) || null, { status: answer.status, headers: received });
  };
}

/** openid-client's own message is general, and its causes say what was wrong. */
export function explain(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const { error: code } = error as { error?: unknown };
  const own = typeof code === 'string' ? `${error.message} (${code})` : error.message;
  return error.cause instanceof Error ? `${own}: ${explain(error.cause)}` : own;
}
