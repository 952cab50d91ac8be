export { type Digest, digest, Digester, digestStream } from './digest.ts';
export { failureSignature, resembles } from './likeness.ts';
export { testNameOf } from './failing-tests.ts';
