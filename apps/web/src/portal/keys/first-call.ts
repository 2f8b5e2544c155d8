export function firstCall(key: string): string {
  return `curl -H "Authorization: Bearer ${key}" ${location.origin}/v1/context/CVE-2021-44228`;
}
