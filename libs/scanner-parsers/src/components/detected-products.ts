import type { ReportEvent } from '../types';
import { ComponentList, type StatedComponent } from './component-list';

const CPE = /cpe:(?:\/|2\.3:)[aoh]:[^\s,"'<>|]+/g;

/** The products whose CPE names stand anywhere in a scanner's text. */
export function productsIn(text: string | null | undefined): { cpe: string }[] {
  return (text?.match(CPE) ?? []).map((cpe) => ({ cpe }));
}

/** What a network scanner detected on a host. With nothing detected, what an earlier scan detected stands. */
export function detectedProducts(key: string, products: readonly StatedComponent[]): ReportEvent[] {
  if (products.length === 0) return [];
  const list = new ComponentList();
  for (const product of products) list.add(product);
  return list.size > 0 ? [list.toEvent(key, { isWhole: false, isScanned: true })] : [];
}
