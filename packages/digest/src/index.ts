export { type Digest, digest, digestStream } from './digest.ts';
export { failureSignature, resembles } from './likeness.ts';
