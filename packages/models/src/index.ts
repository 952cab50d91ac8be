export { createModels } from './create-models.ts';
export { amountIn, ContextOverflow, NoCallFits, ProviderFailure, UsageOverran } from './errors.ts';
export type { Meter, ModelReply, ModelRequest, Models, ModelWishes, SearchResults } from './models.ts';
export type { ModelSettings } from './settings.ts';
export { couldBeAModel } from './catalogue.ts';
export { nameOfModel } from './borrowed-model.ts';
export type { SdkResult } from './sdk.ts';
export type { TokenAccount } from './token-ceilings.ts';
