import { Checkbox, Table } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Selection } from './selection';

export interface Column<Row> {
  name: string;
  cell(row: Row): ReactNode;
  width?: number | string;
  /** On a phone it takes a line of its own. */
  wide?: boolean;
  /** Aligned right, and named beside its value on a phone. */
  numeric?: boolean;
}

interface DataTableProps<Row> {
  label: string;
  rows: Row[];
  columns: Column<Row>[];
  /** The ids that ticking a row selects, and the row's name for those who cannot see it. */
  select?: { selection: Selection; idsOf(row: Row): number[]; nameOf(row: Row): string };
  /** The rows are those of the previous filters, until the new ones come. */
  stale?: boolean;
}

export function DataTable<Row>({ label, rows, columns, select, stale }: DataTableProps<Row>): ReactNode {
  return (
    <Table.ScrollContainer minWidth={0} type="native">
      <Table
        className="cards"
        aria-label={label}
        aria-busy={stale}
        highlightOnHover
        opacity={stale ? 0.6 : 1}
      >
        <Table.Thead>
          <Table.Tr>
            {select && (
              <Table.Th w={36}>
                <Tick selection={select.selection} ids={rows.flatMap(select.idsOf)} name="this page" />
              </Table.Th>
            )}
            {columns.map(({ name, width, numeric }) => (
              <Table.Th key={name} w={width} ta={numeric ? 'right' : undefined}>
                {name}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.map((row, index) => (
            <Table.Tr key={index}>
              {select && (
                <Table.Td>
                  <Tick selection={select.selection} ids={select.idsOf(row)} name={select.nameOf(row)} />
                </Table.Td>
              )}
              {columns.map(({ name, cell, wide, numeric }) => (
                <Table.Td
                  key={name}
                  data-wide={wide}
                  data-label={numeric && name}
                  ta={numeric ? 'right' : undefined}
                >
                  {cell(row)}
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Table.ScrollContainer>
  );
}

function Tick({ selection, ids, name }: { selection: Selection; ids: number[]; name: string }): ReactNode {
  const all = ids.every(selection.has);
  return (
    <Checkbox
      size="xs"
      radius="sm"
      aria-label={`Select ${name}`}
      checked={all}
      indeterminate={!all && ids.some(selection.has)}
      onChange={() => selection.set(ids, !all)}
    />
  );
}
