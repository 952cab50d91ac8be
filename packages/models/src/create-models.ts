import { worstCost } from '@muster/budget';
import { callBorrowed } from './borrowed-model.ts';
import { Caller } from './caller.ts';
import { Catalogue } from './catalogue.ts';
import { choose, stronger } from './choose.ts';
import { generateImage } from './generate-image.ts';
import type { Models } from './models.ts';
import { Reservations } from './reservations.ts';
import { search } from './search.ts';
import type { ModelSettings } from './settings.ts';
import { seesImages, vendorOf } from './traits.ts';

/** Make one for the process: calls that share it wait for each other's money and learn of each other's outages. */
export function createModels(settings: ModelSettings): Models {
  const catalogue = new Catalogue(settings);
  const reservations = new Reservations();
  const caller = new Caller(catalogue, reservations, settings);
  return {
    choose: (wishes) => choose(catalogue, wishes),
    stronger: (choice) => stronger(catalogue, choice),
    describe(choice) {
      const { id, tariff } = catalogue.find(choice.model);
      const assumed = vendorOf(id) ? 128_000 : 32_768;
      return {
        contextTokens: tariff.contextTokens ?? assumed,
        seesImages: seesImages(id),
        inputMicrosPerToken: worstCost(tariff, 1000, 0) / 1000,
        rates: tariff.ratesFor(0),
      };
    },
    call: (request) => caller.call(request),
    callBorrowed: (request) => callBorrowed(settings, reservations, request),
    search: (request) => search(catalogue, reservations, request),
    generateImage: (request) => generateImage(settings, reservations, request),
  };
}
