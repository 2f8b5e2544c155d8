import { client, keepToken, type Schemas } from '../api';

export interface Choices {
  companyName: string;
  /** Null leaves the mode as it is. */
  accessToken: string | null;
  aiProvider: Schemas['CurrentSettings']['aiProvider'];
  aiUrl: string;
  aiApiKey: string;
}

export interface StepProps {
  choices: Choices;
  choose(changes: Partial<Choices>): void;
}

export function newAccessToken(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(20)), (byte) =>
    byte.toString(16).padStart(2, '0'),
  ).join('');
}

export async function saveModel({ aiProvider, aiUrl, aiApiKey }: Choices): Promise<void> {
  await client.POST('/api/config/settings', { body: { aiProvider, aiUrl, aiApiKey: aiApiKey || undefined } });
}

export async function saveChoices(choices: Choices): Promise<void> {
  const { companyName, accessToken } = choices;
  await client.POST('/api/config/settings', { body: { companyName } });
  await saveModel(choices);
  if (accessToken === null) return;
  await client.POST('/api/config/deployment', { body: { mode: 'production', accessToken } });
  keepToken(accessToken.trim());
}
