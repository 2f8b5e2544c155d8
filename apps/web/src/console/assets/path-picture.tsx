import { Box, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { GRANTS, REQUIRES } from '../../shared/chain-words';
import type { Schemas } from '../api';
import { Detail } from '../cells';
import { FindingTitle } from '../findings/finding-title';

type Step = Schemas['Step'];

const ROW = 74;
const NODE_HEIGHT = 64;

/** Where each column starts and ends, in hundredths of the width. */
const COLUMNS = {
  attacker: { name: '', left: 0, right: 10 },
  entry: { name: 'Way in', left: 16, right: 45 },
  escalation: { name: 'Way up', left: 54, right: 83 },
  goal: { name: '', left: 89, right: 100 },
};
type ColumnName = keyof typeof COLUMNS;

const keyOf = ({ findingId, cveId }: Step): string => `${findingId} ${cveId}`;
const distinct = (steps: Step[]): Step[] => [...new Map(steps.map((step) => [keyOf(step), step])).values()];

export function PathPicture({
  paths,
  fixedIds,
}: {
  paths: Schemas['AttackPath'][];
  fixedIds: number[];
}): ReactNode {
  const steps = {
    entry: distinct(paths.map(({ entry }) => entry)),
    escalation: distinct(paths.map(({ escalation }) => escalation)),
  };
  const height = Math.max(steps.entry.length, steps.escalation.length) * ROW;
  const middle = height / 2;
  const yOf = (column: keyof typeof steps, step: Step): number =>
    middle + (steps[column].map(keyOf).indexOf(keyOf(step)) - (steps[column].length - 1) / 2) * ROW;
  const lines = paths.flatMap(({ entry, escalation }) => [
    curve('attacker', middle, 'entry', yOf('entry', entry)),
    curve('entry', yOf('entry', entry), 'escalation', yOf('escalation', escalation)),
    curve('escalation', yOf('escalation', escalation), 'goal', middle),
  ]);
  return (
    <Box style={{ overflowX: 'auto' }} role="figure" aria-label="Attack paths">
      <Box pos="relative" h={height} miw={860} mt={22}>
        <svg
          width="100%"
          height={height}
          viewBox={`0 0 100 ${height}`}
          preserveAspectRatio="none"
          display="block"
          aria-hidden
        >
          <path
            d={lines.join(' ')}
            fill="none"
            stroke="var(--monitor)"
            strokeWidth={1.5}
            vectorEffect="non-scaling-stroke"
          />
        </svg>
        <Node column="attacker" y={middle}>
          <Text size="sm" fw={600} ta="center">
            Attacker
          </Text>
        </Node>
        {(['entry', 'escalation'] as const).flatMap((column) => [
          <Text
            key={column}
            pos="absolute"
            top={-20}
            left={`${COLUMNS[column].left}%`}
            size="xs"
            fw={600}
            c="dimmed"
          >
            {COLUMNS[column].name}
          </Text>,
          ...steps[column].map((step) => (
            <Node
              key={column + keyOf(step)}
              column={column}
              y={yOf(column, step)}
              isFixed={fixedIds.includes(step.findingId)}
            >
              <FindingTitle id={step.findingId}>{`${step.cveId} ${step.location}`}</FindingTitle>
              <Detail>{`Needs ${step.requires ? REQUIRES[step.requires] : 'something unknown'}`}</Detail>
              <Detail>{`Gives ${step.grants.map((grant) => GRANTS[grant]).join(', ')}`}</Detail>
            </Node>
          )),
        ])}
        <Node column="goal" y={middle}>
          <Text size="sm" fw={600} ta="center" c="var(--act-text)">
            Deeper control
          </Text>
        </Node>
      </Box>
    </Box>
  );
}

function curve(from: ColumnName, fromY: number, to: ColumnName, toY: number): string {
  const [start, end] = [COLUMNS[from].right, COLUMNS[to].left];
  const bend = (start + end) / 2;
  return `M${start},${fromY} C${bend},${fromY} ${bend},${toY} ${end},${toY}`;
}

function Node({
  column,
  y,
  isFixed,
  children,
}: {
  column: ColumnName;
  y: number;
  isFixed?: boolean;
  children: ReactNode;
}): ReactNode {
  const { left, right } = COLUMNS[column];
  return (
    <div
      className="path-node"
      data-fixed={isFixed}
      style={{ left: `${left}%`, width: `${right - left}%`, top: y - NODE_HEIGHT / 2, height: NODE_HEIGHT }}
    >
      {children}
    </div>
  );
}
