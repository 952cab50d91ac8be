export class LeaseLost extends Error {
  override name = 'LeaseLost';

  constructor(runId: string) {
    super(`Another worker has taken over run ${runId}.`);
  }
}

export class StaleRun extends Error {
  override name = 'StaleRun';

  constructor(runId: string) {
    super(`Run ${runId} has changed since it was read.`);
  }
}
