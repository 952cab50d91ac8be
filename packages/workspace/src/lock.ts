import { DatabaseSync } from 'node:sqlite';

const SQLITE_BUSY = 5;
/** A connection that was collected as garbage would let go of its lock. */
const held = new Set<DatabaseSync>();

/**
 * Undefined while another holds it. SQLite is Node's only way to a kernel file lock, which ends with its
 * process however that dies, and so needs no process ids and no heartbeat.
 */
export function tryLock(file: string): Disposable | undefined {
  const connection = new DatabaseSync(file);
  try {
    connection.exec('PRAGMA journal_mode = OFF; BEGIN IMMEDIATE');
  } catch (error) {
    connection.close();
    if (error instanceof Error && 'errcode' in error && error.errcode === SQLITE_BUSY) return undefined;
    throw error;
  }
  held.add(connection);
  return {
    [Symbol.dispose]() {
      if (held.delete(connection)) connection.close();
    },
  };
}
