import { adopt, openEngine, projectRoot, readOperator } from '@muster/engine';
import { MusterError } from '@muster/events';
import { fetchFix } from '@muster/github';
import { plain, print } from '../terminal.ts';
import { diffView } from '../views/result.ts';

/** Writes a fork's fix to this checkout. It shows the diff that it wrote, since the comment's may have been edited. */
export async function applyLink(url: string): Promise<void> {
  const { patch, parents, pullUrl, app, runId } = await fetchFix(process.env, url);
  await using engine = await openEngine({ operator: await readOperator(process.env) });

  const checkout = await engine.workspaces.local(projectRoot('.'));
  const change = await adopt(checkout, patch, parents, pullUrl);
  const { conflicts } = await checkout.apply(change);
  if (conflicts.length > 0) {
    throw new MusterError(
      `This checkout conflicts with the fix in ${conflicts.join(', ')}, so nothing was written. Undo those edits, or call the agent again on the new head.`,
    );
  }
  print(diffView(change, plain));
  print(
    plain(
      `Applied run ${runId} of the App ${app}, for ${pullUrl}. Nothing was committed: that is yours to do.`,
    ),
  );
}
