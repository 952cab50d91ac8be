import { hkdfSync } from 'node:crypto';
import { EncryptJWT, jwtDecrypt } from 'jose';

/** Text that only the holder of the secret can read or have made, and only for so long. */
export function seal(value: Record<string, string>, secret: string, seconds: number): Promise<string> {
  return new EncryptJWT(value)
    .setProtectedHeader({ alg: 'dir', enc: 'A256GCM' })
    .setExpirationTime(`${seconds} seconds`)
    .encrypt(keyFrom(secret));
}

/** Nothing, for text that has expired or is not ours. */
export async function unseal(sealed: string | undefined, secret: string): Promise<unknown> {
  const opened = await jwtDecrypt(sealed ?? '', keyFrom(secret)).catch(() => undefined);
  return opened?.payload;
}

function keyFrom(secret: string): Uint8Array {
  return new Uint8Array(hkdfSync('sha256', secret, '', 'muster dashboard cookies', 32));
}
