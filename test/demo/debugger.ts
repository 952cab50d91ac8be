import { DEBUG_CART, playing } from '../support/scripts.ts';
import { BROKEN_CART, BROKEN_SHOP, runAsCi, SHOP } from '../support/shop.ts';
import { type Demo, narrate, PATIENCE, show } from './demo.ts';

export const debuggerDemo: Demo = {
  script: playing(DEBUG_CART),

  async play(github) {
    const repository = github.createRepository({ files: SHOP });
    const pull = repository.openPullRequest({
      title: 'Tidy the cart',
      files: { 'src/cart.js': BROKEN_CART },
    });
    const red = runAsCi(BROKEN_SHOP);
    pull.addJob(red);
    narrate(`Pull request #${pull.number} is red: \`${red.command}\` exits with ${red.exitCode}.`);

    const request = pull.comment('@debugger why is this failing?');
    show(request.author, request.body);
    const comment = await github.until(() => pull.botComment('[receipt]'), PATIENCE);
    show(`${comment.author}, in one comment that it edited as it worked`, comment.body);
    for (const { name, conclusion, output } of pull
      .checks()
      .filter((check) => check.externalId && check.name.startsWith('Muster'))) {
      show(`Check ${name}: ${conclusion}`, `${output.title}\n\n${output.summary}`);
    }

    narrate('The maintainer ticks Apply.');
    comment.tick('Apply');
    await github.until(() => comment.body.includes('**Applied**'), PATIENCE);
    show(comment.author, /^.*\*\*Applied\*\*.*$/m.exec(comment.body)![0]);

    const green = runAsCi(
      Object.fromEntries(repository.paths(pull.branch).map((path) => [path, pull.file(path)!])),
    );
    if (green.exitCode !== 0) throw new Error(`The tests still fail:\n${green.output}`);
    narrate(
      `The fix is applied, and the tests are green: \`${green.command}\` exits with 0 on ${pull.headSha.slice(0, 7)}.`,
    );
  },
};
