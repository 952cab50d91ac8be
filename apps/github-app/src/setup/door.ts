import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { getCookie, setCookie } from 'hono/cookie';
import { csrf } from 'hono/csrf';
import { NONCE, secureHeaders } from 'hono/secure-headers';
import { timingSafeEqual } from 'hono/utils/buffer';
import { render, SETUP } from './layout.ts';
import { lockedPage } from './pages/locked.ts';

const COOKIE = 'muster_setup';
const LARGEST_FORM = 16 * 1024;

export function entrance(token: string): string {
  return `${SETUP}/enter?token=${token}`;
}

/** Lets in only a browser that has opened the link. No page is shown at an address that holds the token. */
export function door(token: string): Hono {
  const routes = new Hono();
  routes.use(
    secureHeaders({
      // With `no-referrer`, a browser would hide the origin of our own forms too.
      referrerPolicy: 'strict-origin',
      strictTransportSecurity: false,
      contentSecurityPolicy: {
        defaultSrc: ["'self'"],
        styleSrc: ["'self'", NONCE],
        baseUri: ["'none'"],
        frameAncestors: ["'none'"],
      },
    }),
  );

  routes.get('/enter', async (context) => {
    if (await timingSafeEqual(context.req.query('token') ?? '', token)) {
      const secure = originOf(context).startsWith('https:');
      // A strict cookie would not come back from GitHub with the person.
      setCookie(context, COOKIE, token, { httpOnly: true, sameSite: 'Lax', path: SETUP, secure });
    }
    return context.redirect(SETUP);
  });

  routes.use(async (context, next) => {
    const isAdmitted = await timingSafeEqual(getCookie(context, COOKIE) ?? '', token);
    return isAdmitted ? next() : render(context, lockedPage(), 401);
  });
  routes.use(csrf({ origin: (origin, context) => origin === originOf(context) }));
  return routes.use(bodyLimit({ maxSize: LARGEST_FORM }));
}

/** Muster's address as the browser knows it, which may be a proxy's or a tunnel's. */
export function originOf({ req }: Context): string {
  const forwarded = (name: string): string | undefined => req.header(`x-forwarded-${name}`)?.split(',')[0];
  return `${forwarded('proto') ?? 'http'}://${forwarded('host') ?? new URL(req.url).host}`;
}
