export { coreTools } from './core-tools.ts';
