import type { Account, Micros } from '@muster/events';

export interface Reservation {
  id: string;
  runId: string;
  /** The run's own account and every one above it. All must have room, or none is charged. */
  accounts: Account[];
  amount: Micros;
}

export interface Balance {
  account: Account;
  /** Settled spending plus open reservations. */
  committed: Micros;
  available: Micros;
}

/** Money is reserved before a call and settled after it. A reservation that is never settled stays charged. */
export interface Ledger {
  /** False when some account lacks the room. */
  reserve(reservation: Reservation): Promise<boolean>;
  /** Replaces the reserved amount with the real cost: zero releases it, and more is recorded in full. Acts once. */
  settle(reservationId: string, cost: Micros): Promise<void>;
  balances(accounts: Account[]): Promise<Balance[]>;
  /** Whether a call that counts against this account is in flight, on any worker. */
  isInUse(account: Account): Promise<boolean>;
  /** Reservations that a dead worker left open. */
  unsettled(runId: string): Promise<{ id: string; amount: Micros }[]>;
}
