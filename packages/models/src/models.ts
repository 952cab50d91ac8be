import type { Ledger, Tariff } from '@muster/budget';
import type {
  Account,
  Charge,
  Chooser,
  Image,
  Message,
  Micros,
  ModelChoice,
  ReplyPart,
  ThinkingLevel,
} from '@muster/events';
import type { SdkCall, SdkModel, SdkResult } from './sdk.ts';
import type { TokenAccount } from './token-ceilings.ts';

/** The limit on one reply, for an agent that sets none. */
export const DEFAULT_OUTPUT_TOKENS = 8192;

export interface ModelWishes {
  /**
   * Most binding first. A wish from the request must be met; any other that cannot be is noted and passed over,
   * unless it is the settings' and only lacks a price.
   */
  models: { name: string; by: Chooser }[];
  thinking: { level: ThinkingLevel; by: Chooser }[];
  /** What `inherit` means. */
  parent?: ModelChoice;
}

export interface Meter {
  ledger: Ledger;
  runId: string;
  /** Read before each attempt, because a day or a month may have turned. */
  accounts(): Account[];
  /** Left unreserved in the tightest account, for the report and the review. */
  holdBack: Micros;
  tokenAccounts?: TokenAccount[];
  /** Called for each attempt that cost something, failed ones too, before the call returns or throws. */
  onCharge(charge: Charge): Promise<void>;
}

export interface ModelRequest {
  choice: ModelChoice;
  system: string;
  messages: Message[];
  tools: { name: string; description: string; inputSchema: Record<string, unknown> }[];
  /** False keeps the tool list, and so the cache, but forbids calling any. */
  mayCallTools: boolean;
  /** Shrunk when the money left cannot cover it. */
  maxOutputTokens: number;
  /** What the provider counted when it was last sent the first `messages` of these messages. */
  counted?: { messages: number; inputTokens: number };
  /** Calls that share a prefix share this. */
  cacheKey: string;
  meter: Meter;
  signal: AbortSignal;
}

export interface ModelReply {
  parts: ReplyPart[];
  inputTokens: number;
  truncated: boolean;
}

export interface SearchRequest extends Pick<ModelRequest, 'choice' | 'meter' | 'signal'> {
  query: string;
}

export interface SearchResults {
  hits: { url: string; title: string; snippet?: string }[];
  /** What the searching model made of them. */
  summary?: string;
}

export interface ImageRequest extends Pick<ModelRequest, 'meter' | 'signal'> {
  prompt: string;
  size: '1024x1024' | '1536x1024' | '1024x1536';
  format: 'png' | 'jpeg';
}

export interface BorrowedCall extends Pick<ModelRequest, 'meter' | 'signal'> {
  model: SdkModel;
  call: SdkCall;
}

export interface Models {
  /** Throws a `MusterError` when no provider has a key, or a requested model is unknown or unpriced. */
  choose(wishes: ModelWishes): ModelChoice;
  /** A reviewer for work done on `choice`: never weaker than it. */
  stronger(choice: ModelChoice): ModelChoice;
  describe(choice: ModelChoice): {
    contextTokens: number;
    seesImages: boolean;
    inputMicrosPerToken: number;
    rates: ReturnType<Tariff['ratesFor']>;
  };
  /** Throws `NoCallFits`, `ContextOverflow`, `UsageOverran`, `ProviderFailure`, or the signal's reason. */
  call(request: ModelRequest): Promise<ModelReply>;
  /** For an AI SDK agent's own model. A provider's error is thrown as it came, for that agent to retry. */
  callBorrowed(request: BorrowedCall): Promise<SdkResult>;
  /** Like `generateImage`, it sends nothing unless its worst cost is known and fits. */
  search(request: SearchRequest): Promise<SearchResults>;
  generateImage(request: ImageRequest): Promise<{ image: Image; cost: Micros }>;
}
