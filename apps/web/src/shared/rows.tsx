import { Box, Table } from '@mantine/core';
import type { ReactNode } from 'react';
import './rows.css';

interface RowsProps<T> {
  label: string;
  rows: readonly T[];
  keyOf(row: T): string | number;
  /** Short of a phone's width, the table scrolls sideways rather than shrink below this. */
  minWidth?: number;
  columns: [heading: string, cell: (row: T) => ReactNode, align?: 'right'][];
}

/** A plain table. */
export function Rows<T>({ label, rows, keyOf, minWidth = 640, columns }: RowsProps<T>): ReactNode {
  return (
    <Box role="group" aria-label={label} tabIndex={0} style={{ overflowX: 'auto' }}>
      <Table className="rows" miw={{ sm: minWidth }} horizontalSpacing="md">
        <Table.Thead>
          <Table.Tr>
            {columns.map(([heading, , align]) => (
              <Table.Th key={heading} data-align={align}>
                {heading}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.map((row) => (
            <Table.Tr key={keyOf(row)}>
              {columns.map(([heading, cell, align]) => (
                <Table.Td key={heading} data-heading={heading} data-align={align}>
                  {cell(row)}
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Box>
  );
}
