export { type Role, type RunningApp, serve } from './serve.ts';
