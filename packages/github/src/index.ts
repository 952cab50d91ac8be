export type { App, Bot } from './bot.ts';
export { type Access, type Client, isRefusal, LockedOut, rateLimitWaitMs, statusOf } from './client.ts';
export { parseComment } from './commands/grammar/index.ts';
export { receive } from './inbox/inbox.ts';
export { createBot, startWorking } from './start-bot.ts';
export { fetchFix } from './terminal/fetch-parcel.ts';
export { pullSubject } from './terminal/pull-subject.ts';
