export interface Message {
  role: 'system' | 'user' | 'assistant';
  content: string;
}

export interface ModelChoice {
  model: string;
  /** The longest answer. */
  maxTokens: number;
  /** The prompt and the answer together. */
  contextTokens: number;
}

/** What one line of a model's stream says. */
export interface ModelEvent {
  text?: string;
  reasoning?: string;
  /** Set once the model has stopped: `length` if it ran out of room. */
  ending?: 'stop' | 'length';
}

export interface ListedModel {
  name: string;
  /** False for one that only makes embeddings, for example. */
  canChat: boolean;
  /** The host passes its prompts on to another machine. */
  isRemote: boolean;
}

/** One way of talking to a model host. */
export interface Protocol {
  /** The path that the other two follow, from that of the address that was set. Neither ends in a slash. */
  basePathOf(path: string): string;
  modelsPath: string;
  chatPath: string;
  modelsIn(listing: Record<string, unknown>): ListedModel[];
  requestOf(choice: ModelChoice, messages: readonly Message[]): object;
  /** Another form of the request, where the body of a 400 answer asks for one. */
  requestAfter?(refusal: string, choice: ModelChoice, messages: readonly Message[]): object | null;
  /** Throws a `ModelError` for a line that reports one. */
  eventOf(line: string): ModelEvent;
}

/** The model host failed. The message is a sentence for the user. */
export class ModelError extends Error {}

/** A failure that getting a model would mend. */
export function noModel(reason: string): ModelError {
  return new ModelError(
    `${reason} To get a model, install Ollama and run \`ollama pull\` with its name, or start an OpenAI-compatible server. ` +
      'Then set aiProvider, aiUrl and aiModel under Settings.',
  );
}
