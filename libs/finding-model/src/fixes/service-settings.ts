export interface ServiceSetting {
  id: string;
  /** All of these are in the title. */
  titles: readonly RegExp[];
  action: string;
  /** Each port has its own. Otherwise the host has one. */
  perPort: boolean;
}

/** Groups of checks that one configuration change closes. The first that matches applies. */
const SETTINGS: readonly ServiceSetting[] = [
  {
    id: 'ssh',
    titles: [
      /\bSSH\b/i,
      /\b(?:algorithm|cipher|CBC|MAC|KEX|key exchange|cryptographic|deprecated|terrapin|key (?:too small|size)|protocol version 1|diffie)/i,
    ],
    action: 'Harden the SSH algorithms',
    perPort: true,
  },
  {
    id: 'certificate',
    titles: [
      /\b(?:SSL|TLS|X\.509|self.signed)\b/i,
      /\bcert(?:ificate)?s?\b|^(?:expired|mismatched|revoked|untrusted) ssl/i,
      /expir|self.signed|trust|host ?name|common name|mismatch|signature|signed|\bkeys?\b|chain|revoked|validity|invalid|usage|^SSL certificate$/i,
    ],
    action: 'Replace the TLS certificate',
    perPort: true,
  },
  {
    id: 'rdp',
    titles: [
      /\b(?:RDP|Remote Desktop|Terminal Services)\b/i,
      /\b(?:encryption (?:level|method)|Network Level Authentication|NLA|Man-in-the-Middle)/i,
    ],
    action: 'Require TLS and Network Level Authentication for Remote Desktop',
    perPort: false,
  },
  {
    id: 'tls',
    titles: [
      /\b(?:SSL|TLS)(?:v?\d|\b)|\bcipher suites?\b/i,
      /\b(?:ciphers?|RC4|3?DES|CBC|sweet32|poodle|beast|freak|logjam|drown|crime|compression|diffie|DHE?|forward secrecy|weak encryption|anonymous auth\w+|cleartext communication|deprecated|protocol (?:detection|version)|(?:SSL|TLS) ?(?:v|version )?[123](?:\.\d)?)(?:\b|_)/i,
    ],
    action: 'Disable the old TLS versions and weak ciphers',
    perPort: true,
  },
  {
    id: 'trace',
    titles: [/\bHTTP\b/i, /\bTRAC[EK]\b/i],
    action: 'Disable the HTTP methods TRACE and TRACK',
    perPort: false,
  },
  {
    id: 'nfs',
    titles: [/\bNFS\b/, /\b(?:shares?|export(?:s|ed)?|mountable)\b/i],
    action: 'Restrict the NFS exports to the hosts that need them',
    perPort: false,
  },
  {
    id: 'smb signing',
    titles: [/\bSMB(?:v\d)?\b/, /\bsigning\b/i],
    action: 'Require SMB signing',
    perPort: false,
  },
  {
    id: 'icmp timestamps',
    titles: [/\bICMP\b/, /\btimestamp/i],
    action: 'Block ICMP timestamp requests',
    perPort: false,
  },
];

/** HTTPS, LDAP, SQL Server, Remote Desktop and WinRM, whose TLS one Schannel policy sets on Windows. */
const SCHANNEL_PORTS = new Set([389, 443, 636, 1433, 3268, 3269, 3389, 5986]);

export function settingIn(title: string): ServiceSetting | null {
  return SETTINGS.find(({ titles }) => titles.every((pattern) => pattern.test(title))) ?? null;
}

export function usesSchannel(port: number | null): boolean {
  return port !== null && SCHANNEL_PORTS.has(port);
}
