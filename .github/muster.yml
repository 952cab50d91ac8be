# yaml-language-server: $schema=../schemas/muster.schema.json
max_cost: 1
timeout: 20m

# `npm ci` would also build the bundle, which no check needs.
setup: npm ci --ignore-scripts

# The sandbox cannot start another inside itself, so the tests that need one are left to CI.
verify:
  - npx tsc -p .
  - npx vitest run test/manual packages/budget packages/digest packages/events packages/registry packages/team-planner

permissions:
  edit:
    # Written by `npm run schemas`.
    'schemas/**': deny
