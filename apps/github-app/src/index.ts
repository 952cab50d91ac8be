export { type RunningApp, serve } from './serve.ts';
