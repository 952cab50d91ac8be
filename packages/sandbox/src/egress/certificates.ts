import { isIP } from 'node:net';

export interface Identity {
  key: string;
  cert: string;
  /** The certificate that commands must trust. Its key is thrown away once it has signed. */
  authority: string;
}

/** Lets the proxy answer for the hosts whose requests it signs, which it could not do inside their TLS. */
export async function createIdentity(hosts: string[]): Promise<Identity> {
  const { generate } = await import('selfsigned');
  const options = {
    keyType: 'ec',
    algorithm: 'sha256',
    notBeforeDate: new Date(Date.now() - 60_000),
  } as const;

  const authority = await generate([{ name: 'commonName', value: 'Muster set-up authority' }], {
    ...options,
    extensions: [
      { name: 'basicConstraints', cA: true, critical: true },
      { name: 'keyUsage', keyCertSign: true, critical: true },
    ],
  });
  const altNames = hosts.map((host) =>
    isIP(host) ? { type: 7 as const, ip: host } : { type: 2 as const, value: host },
  );
  const server = await generate([{ name: 'commonName', value: 'Muster set-up proxy' }], {
    ...options,
    ca: { key: authority.private, cert: authority.cert },
    extensions: [
      { name: 'subjectAltName', altNames },
      { name: 'extKeyUsage', serverAuth: true },
    ],
  });
  return { key: server.private, cert: server.cert, authority: authority.cert };
}
