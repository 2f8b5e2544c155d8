/** The tables that their owners declare to hold users' work. Loaded on demand, so that other commands start without Nest. */
export async function loadUserTables(): Promise<string[]> {
  const owners = await Promise.all([
    import('@trisage/server/catalog'),
    import('@trisage/intel/access'),
    import('@trisage/intel/accounts'),
    import('@trisage/local/identity'),
    import('@trisage/local/overlay'),
    import('@trisage/local/estate'),
  ]);
  return owners.flatMap(({ USER_TABLES }) => USER_TABLES);
}
