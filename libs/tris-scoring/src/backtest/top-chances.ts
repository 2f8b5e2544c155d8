/**
 * For each size of top, each wanted row's chance of being in it if ties fall at random.
 * Any fixed order within a tie, such as by id, would be a second ranking in disguise.
 */
export function topChances(
  values: Float64Array,
  wantedRows: readonly number[],
  sizes: readonly number[],
): number[][] {
  const ascending = values.toSorted();
  return sizes.map((size) => {
    const cut = ascending[ascending.length - size] ?? Infinity;
    const [first, last] = [ascending.indexOf(cut), ascending.lastIndexOf(cut)];
    const above = ascending.length - 1 - last;
    const chanceAtCut = (size - above) / (last - first + 1);
    return wantedRows.map((row) => {
      const value = values[row] ?? -Infinity;
      return value === cut ? chanceAtCut : Number(value > cut);
    });
  });
}
