import { TOOL_NAMES } from '@muster/tools';
import { expect, it } from 'vitest';
import { temporaryFolder } from '../../../test/support/git.ts';
import { problemsIn, readConfiguration, readOperator } from './configuration.ts';

it('loads the built-in agents with no problem, and gives general every tool but those that delegate', async () => {
  const configuration = await readConfiguration(await readOperator({}, temporaryFolder()), async () => []);
  expect(problemsIn(configuration)).toEqual([]);
  const tools = TOOL_NAMES.filter((tool) => !['task', 'pair', 'specialist_team'].includes(tool));
  expect(configuration.registry.find('general')).toMatchObject({ agent: { tools } });
});
