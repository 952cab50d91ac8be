/** All that the App is to be granted. Writing to Actions is only for rerunning a flaky job. */
export const APP_PERMISSIONS = {
  actions: 'write',
  checks: 'write',
  contents: 'write',
  issues: 'write',
  metadata: 'read',
  pull_requests: 'write',
  statuses: 'read',
};

/** Those about an installation come unasked. `repository` tells of a rename, a transfer or the end of archiving. */
export const APP_EVENTS = [
  'check_run',
  'issue_comment',
  'issues',
  'pull_request',
  'pull_request_review',
  'pull_request_review_comment',
  'repository',
];
