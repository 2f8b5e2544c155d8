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

/** One way of talking to a model host. */
export interface Protocol {
  modelsPath: string;
  chatPath: string;
  modelsIn(listing: Record<string, unknown>): string[];
  requestOf(choice: ModelChoice, messages: readonly Message[]): object;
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
