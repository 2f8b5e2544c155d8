import { Group, Text } from '@mantine/core';
import { Fragment, type ReactNode } from 'react';
import { type Band, bandColour } from './band';
import { words } from './format';
import { Hint } from './page';

const LAYERS = {
  intrinsic: 'How much harm the flaw can do, by its CVSS score or the scanner’s rating.',
  threat: 'How likely it is to be exploited: EPSS, CISA KEV and SSVC.',
  temporal: 'Its age, and any recent rise in EPSS.',
  validation: 'The best public exploit: a proof of concept, a scanner template or a weaponised one.',
  intelligence: 'Use by actors and ransomware, whether it is wormable, and its role in chains.',
  exposure: 'Whether the asset faces the internet, is reachable, or has compensating controls.',
  business: 'The asset’s criticality, business impact and class of data.',
};

export type Layers = Record<keyof typeof LAYERS, number>;

/** A waterfall: each layer starts where the one before ended, and the last bar is their sum. */
export function LayersChart({ layers, band }: { layers: Layers; band: Band }): ReactNode {
  const names = Object.keys(LAYERS) as (keyof Layers)[];
  const sumOf = (taken: number): number => names.slice(0, taken).reduce((sum, name) => sum + layers[name], 0);
  const score = sumOf(names.length);
  return (
    <div className="layers" role="group" aria-label="The layers of the score">
      {names.map((name, index) => (
        <Fragment key={name}>
          <Group gap={5} wrap="nowrap">
            {words(name)} <Hint>{LAYERS[name]}</Hint>
          </Group>
          <Bar
            from={sumOf(index)}
            to={sumOf(index + 1)}
            colour={`var(--mantine-color-${layers[name] < 0 ? 'teal-6' : 'brand-5'})`}
          />
          <Text size="sm" ta="right" c={layers[name] === 0 ? 'dimmed' : undefined}>
            {layers[name] > 0 ? `+${layers[name]}` : layers[name]}
          </Text>
        </Fragment>
      ))}
      <b>TRIS score</b>
      <Bar from={0} to={score} colour={bandColour(band)} />
      <Text size="sm" ta="right" fw={700}>
        {score}
      </Text>
    </div>
  );
}

function Bar({ from, to, colour }: { from: number; to: number; colour: string }): ReactNode {
  return (
    <div className="layers-track">
      <div style={{ left: `${Math.min(from, to)}%`, width: `${Math.abs(to - from)}%`, background: colour }} />
    </div>
  );
}
