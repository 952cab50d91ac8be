export { githubDashboard } from './github/github-dashboard.ts';
export { localDashboard } from './local/local-dashboard.ts';
