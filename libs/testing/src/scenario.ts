import { it } from '@jest/globals';

type Play = () => Promise<void>;

/**
 * For one story that is told in steps. Each step is reported as a test, and first plays any earlier step
 * that has not run, so that it passes alone and in any order.
 */
export function scenario(): (name: string, body: Play) => Play {
  let playSoFar: Play = () => Promise.resolve();
  return (name, body) => {
    const playEarlier = playSoFar;
    let played: Promise<void> | undefined;
    playSoFar = () => (played ??= playEarlier().then(body));
    it(name, playSoFar);
    return playSoFar;
  };
}
