import { useEffect, useRef, useState } from 'react';
import { messageOf, readStream } from '../../shared/http';
import { send } from '../api';

export interface Turn {
  question: string;
  answer: string;
  ending: 'writing' | 'done' | 'stopped' | { error: string };
}

export interface Chat {
  turns: Turn[];
  isWriting: boolean;
  /** With `again`, it replaces the last turn. */
  ask(question: string, again?: boolean): void;
  stop(): void;
  clear(): void;
}

/** The server takes 200 messages. */
const MOST_TURNS = 90;

/** Outlives the page, so that one can look something up and come back. It is never stored. */
let kept: Turn[] = [];

export function useChat(options: { mode: string; cveId?: string }): Chat {
  const [turns, setTurns] = useState(kept);
  const running = useRef<AbortController>(null);
  const show = (next: Turn[]): void => setTurns((kept = next));
  const changeLast = (changes: Partial<Turn>): void =>
    show(kept.map((turn, index) => (index === kept.length - 1 ? { ...turn, ...changes } : turn)));
  const stop = (): void => running.current?.abort();
  useEffect(() => stop, []);

  async function ask(question: string, again = false): Promise<void> {
    const earlier = again ? kept.slice(0, -1) : kept;
    const messages = earlier
      .filter(({ answer }) => answer.trim())
      .slice(-MOST_TURNS)
      .flatMap((turn) => [
        { role: 'user', content: turn.question },
        { role: 'assistant', content: turn.answer },
      ]);
    const { signal } = (running.current = new AbortController());
    show([...earlier, { question, answer: '', ending: 'writing' }]);
    try {
      const body = { ...options, messages: [...messages, { role: 'user', content: question }] };
      await readStream(await send('/api/chat', body, signal), (answer) => changeLast({ answer }));
      changeLast({ ending: 'done' });
    } catch (error) {
      changeLast({ ending: signal.aborted ? 'stopped' : { error: messageOf(error) } });
    }
  }

  return {
    turns,
    isWriting: turns.at(-1)?.ending === 'writing',
    ask: (question, again) => void ask(question, again),
    stop,
    clear: () => show([]),
  };
}
