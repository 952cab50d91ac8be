export { listen } from './http/listen.ts';
export { type Role, type RunningApp, serve } from './serve.ts';
export { examineApp } from './examine-app.ts';
export { savedCredentials, withCredentials } from './credentials.ts';
export { start } from './start.ts';
