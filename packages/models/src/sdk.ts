import type { LanguageModel } from 'ai';

/**
 * The AI SDK's provider interface. Muster calls it directly: `streamText` would add its own retries, which are not
 * metered, and its own checks of tool calls, which belong to the agent loop.
 */
export type SdkModel = Extract<LanguageModel, { specificationVersion: 'v4' }>;
export type SdkCall = Parameters<SdkModel['doStream']>[0];
export type SdkMessage = SdkCall['prompt'][number];
export type SdkPart =
  Awaited<ReturnType<SdkModel['doStream']>>['stream'] extends ReadableStream<infer Part> ? Part : never;
export type SdkFinish = Extract<SdkPart, { type: 'finish' }>;
export type SdkResult = Awaited<ReturnType<SdkModel['doGenerate']>>;
