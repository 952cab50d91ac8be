export interface Credential {
  /** Requests at or under this address are signed. */
  url: string;
  authorization: string;
}

/** Only reads are signed, so that an install script cannot publish as the operator. */
export function authorizationFor(credentials: Credential[], method: string, url: URL): string | undefined {
  // A server that decodes these could be led out of the registry's path.
  const climbs = /(\.|%2e){2}(%2f|%5c|;)|(%2f|%5c)(\.|%2e){2}/i.test(url.pathname);
  if (climbs || !['GET', 'HEAD'].includes(method)) return undefined;

  const covering = credentials.filter((credential) => {
    const base = new URL(credential.url);
    return base.origin === url.origin && `${url.pathname}/`.startsWith(base.pathname.replace(/\/?$/, '/'));
  });
  return covering.toSorted((first, second) => second.url.length - first.url.length)[0]?.authorization;
}
