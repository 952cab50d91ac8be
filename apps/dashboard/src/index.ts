export { githubDashboard } from './github/github-dashboard.ts';
export { localDashboard } from './local/local-dashboard.ts';
export { asPerson, CALLBACK_PATH, webUrlOf } from './github/sign-in.ts';
export { dashboardLook, fileRoutes } from './routes/assets.ts';
