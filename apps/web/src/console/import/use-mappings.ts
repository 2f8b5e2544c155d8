import { api, type Schemas } from '../api';
import { useSession } from '../session';

export function useMappings({ enabled = true } = {}): {
  mappings: Schemas['ColumnMapping'][];
  mayChange: boolean;
} {
  const { can, teams } = useSession();
  const mappings = api.useQuery('get', '/api/scanner/mappings', undefined, { enabled }).data?.mappings ?? [];
  return { mappings, mayChange: can('triage') && !teams };
}
