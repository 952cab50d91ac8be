/** A test, or a fault in the product, must never call anything but this machine. nock answers before this does. */
const realFetch = globalThis.fetch;

globalThis.fetch = (input, init) => {
  const { hostname } = new URL(input instanceof Request ? input.url : input);
  if (['127.0.0.1', 'localhost', '[::1]'].includes(hostname)) return realFetch(input, init);
  return Promise.reject(new Error(`A test tried to call ${hostname}.`));
};
