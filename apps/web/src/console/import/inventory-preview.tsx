import { Badge, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { count, words } from '../../shared/format';
import type { Schemas } from '../api';
import { CONTEXT_FIELDS } from '../assets/context-fields';
import { Detail } from '../cells';
import { PreviewList } from './preview-list';

type Inventory = Schemas['InventoryResult'];

const EFFECTS = [
  ['overwritten', 'overwritten', 'orange', 'Known assets that would lose a value'],
  ['created', 'new', 'brand', 'New assets'],
  ['updated', 'filled in', 'green', 'Known assets that would be filled in'],
  ['unchanged', 'unchanged', 'gray', 'Known assets that would stay as they are'],
] as const;

const FLAGS = new Map([
  ['true', 'yes'],
  ['false', 'no'],
]);

function countsOf(inventory: Inventory): Inventory {
  return { ...inventory, updated: inventory.updated - inventory.overwritten };
}

function describe({ field, from, to }: Schemas['SettingChange']): string {
  const label = CONTEXT_FIELDS.find(({ name }) => name === field)?.label ?? words(field);
  const values = [from, to ?? 'none'].filter((value) => value !== null);
  return `${label}: ${values.map((value) => FLAGS.get(value) ?? value).join(' → ')}`;
}

export function InventoryEffects({ inventory }: { inventory: Inventory }): ReactNode {
  const counts = countsOf(inventory);
  return EFFECTS.filter(([effect]) => counts[effect] > 0).map(([effect, word, colour]) => (
    <Badge key={effect} color={colour}>
      {count(counts[effect])} {word}
    </Badge>
  ));
}

export function ListedAssets({ inventory }: { inventory: Inventory }): ReactNode {
  return EFFECTS.map(([effect, , , title]) => (
    <PreviewList
      key={effect}
      title={title}
      total={countsOf(inventory)[effect]}
      items={inventory.assets.filter((asset) => asset.effect === effect)}
      isOpen={effect !== 'unchanged'}
    >
      {({ name, listedAs, changes }) => (
        <>
          <Text size="sm">
            {name}
            {listedAs.toLowerCase() !== name.toLowerCase() && `, listed as ${listedAs}`}
          </Text>
          <Detail lines={3}>{changes.map(describe).join(' · ')}</Detail>
        </>
      )}
    </PreviewList>
  ));
}
