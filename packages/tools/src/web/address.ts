import { MusterError } from '@muster/events';

/** An address that the web tools may be asked for. */
export function webAddress(text: string, base?: URL): URL {
  const url = URL.parse(text.trim(), base?.href);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new MusterError(`${text} is not a web address. Start it with https:// or http://.`);
  }
  if (url.username || url.password) {
    throw new MusterError(`An address on ${url.host} holds a user name or password. Leave them out.`);
  }
  return url;
}
