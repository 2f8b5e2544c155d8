import type { Band } from '@trisage/tris-scoring';

export type Tone = Band | 'good' | 'plain';

/** A report, before it is HTML or PDF. Every string in it is plain text, but for a chart's drawing. */
export interface ReportDocument {
  title: string;
  subtitle: string;
  company: string | null;
  /** What it covers and when it was made. */
  about: Fact[];
  /** What a reader must know before trusting the figures. */
  notices: string[];
  /** Repeated on every page. */
  stamp: string | null;
  sections: Section[];
}

export interface Section {
  heading: string;
  blocks: Block[];
}

export type Fact = [label: string, value: string];

export interface Figure {
  label: string;
  value: string;
  tone?: Tone;
}

export interface Column {
  heading: string;
  /** Its share of the width, against the other columns'. */
  width: number;
  numeric?: boolean;
}

export interface RichCell {
  text: string;
  /** Smaller lines under the text. */
  details?: string[];
  tone?: Tone;
}

export type Cell = string | RichCell;

export interface Table {
  kind: 'table';
  columns: Column[];
  rows: Cell[][];
}

export interface Chart {
  kind: 'chart';
  title: string;
  svg: string;
}

export type TextStyle = 'body' | 'lead' | 'note' | 'subheading' | 'code';

export type Block =
  | { kind: 'text'; style: TextStyle; text: string }
  | { kind: 'list'; items: string[]; start?: number }
  | { kind: 'figures'; figures: Figure[] }
  | { kind: 'facts'; facts: Fact[] }
  | Table
  | Chart;

export const INK = { text: '#1c2430', faint: '#586374', rule: '#d9dee6', panel: '#f3f5f8', brand: '#173a63' };
export const NOTICE = { text: '#5f4200', panel: '#fff5db' };

export const TONES: Readonly<Record<Tone, string>> = {
  ACT: '#b3261e',
  ATTEND: '#c26a00',
  TRACK: '#2f6fb0',
  MONITOR: '#707b8a',
  good: '#22764a',
  plain: INK.brand,
};

export function richCell(cell: Cell): RichCell {
  return typeof cell === 'string' ? { text: cell } : cell;
}

/** Each column's part of the whole width, from 0 to 1. */
export function sharesOf(columns: readonly Column[]): number[] {
  const whole = columns.reduce((sum, { width }) => sum + width, 0);
  return columns.map(({ width }) => width / whole);
}
