export { formatDollars } from './dollars.ts';
export type { Balance, Ledger, Reservation } from './ledger.ts';
export { type Price, priceSchema, tariffOf } from './price.ts';
export { publishedTariff } from './published.ts';
export { affordableOutput, costOf, type Tariff, worstCost } from './tariff.ts';
export { type Receipt, receiptOf, type ReceiptRow, tokensOf } from './receipt.ts';
