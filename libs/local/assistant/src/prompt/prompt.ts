import { invalid, packageFile, Refusal } from '@trisage/server/platform';
import { readFile } from 'node:fs/promises';
import type { Message, ModelChoice } from '../model/protocol';
import { factsBlocks } from './facts-block';

/** Each has a file of instructions in `prompts`. */
export type Task = 'guide' | 'script' | 'analysis' | 'chat';

export interface PromptInput {
  task: Task;
  facts: object;
  /** It ends with the user's question. */
  conversation?: readonly Message[];
}

/** For the markers that a model's template puts around each message. */
const TOKENS_PER_MESSAGE = 12;
/** How much of the room earlier messages may claim before the facts do. */
const HISTORY_SHARE = 0.3;

/** The prompt, with as much of the facts and of the earlier messages as the context holds. */
export async function promptOf(
  { task, facts, conversation = [] }: PromptInput,
  choice: ModelChoice,
): Promise<Message[]> {
  const [system, instructions] = await Promise.all([readPrompt('system'), readPrompt(task)]);
  const question = conversation.at(-1)?.content ?? '';
  const history = conversation.slice(0, -1);
  const first: Message = { role: 'system', content: system };
  const room = choice.contextTokens - choice.maxTokens - tokensOf([first]);
  const reserved = Math.min(tokensOf(history), room * HISTORY_SHARE);

  const lasts = factsBlocks(facts).map((block): Message => ({
    role: 'user',
    content: `${block}\n\n${instructions}\n${question}`.trim(),
  }));
  const within = (most: number): Message | undefined => lasts.find((last) => tokensOf([last]) <= most);
  const last = within(room - reserved) ?? within(room);
  if (!last) {
    const advice = 'Choose a larger mode, or raise its contextTokens under Settings.';
    throw tokensOf(lasts.slice(-1)) - estimateTokens(question) <= room
      ? invalid('messages', `The last message is too long for the model's context. ${advice}`)
      : new Refusal('unavailable', `The model's context has no room for the facts. ${advice}`);
  }
  return [first, ...latestOf(history, room - tokensOf([last])), last];
}

/** It errs on the high side: ids, versions and links take far more tokens than prose of their length. */
export function estimateTokens(text: string): number {
  const others = text.replace(/[a-z ]+/gi, '').length;
  return Math.ceil((text.length - others) / 3.5) + others;
}

function tokensOf(messages: readonly Message[]): number {
  return messages.reduce((sum, { content }) => sum + estimateTokens(content) + TOKENS_PER_MESSAGE, 0);
}

function latestOf(history: readonly Message[], room: number): Message[] {
  const kept = history.slice(history.findLastIndex((message) => (room -= tokensOf([message])) < 0) + 1);
  // Some models' templates refuse a conversation that the assistant opens.
  const start = kept.findIndex(({ role }) => role === 'user');
  return start < 0 ? [] : kept.slice(start);
}

async function readPrompt(name: Task | 'system'): Promise<string> {
  return (await readFile(packageFile('libs/local/assistant/prompts', `${name}.md`), 'utf8')).trim();
}
