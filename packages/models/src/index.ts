export { createModels } from './create-models.ts';
export { ContextOverflow, NoCallFits, ProviderFailure, UsageOverran } from './errors.ts';
export type { Meter, ModelReply, ModelRequest, Models, ModelWishes, SearchResults } from './models.ts';
export type { ModelSettings } from './settings.ts';
export { couldBeAModel } from './catalogue.ts';
