import { type Check, commandOf, oneLine, plural, redactSecrets, shorten, type Trial } from '@muster/events';
import { foreignPlatform, type Reading } from './red.ts';

/** Why a check did not show the failure without the change. */
export function whyNotRed(check: Check, reading: Exclude<Reading, 'red'>): string {
  const platform = foreignPlatform(check);
  if (platform) {
    return `${nameOf(check)} failed on ${platform} and does not fail that way in this sandbox, so this is a diagnosis, not a proof.`;
  }
  const reasons = {
    passes: 'passes without the change too',
    'timed-out': 'ran out of time without the change, which does not show the failure',
    'missing-program': 'needs a program or script that is missing here, which does not show the failure',
    'needs-network': 'needs a network, which the sandbox does not have',
    'other-failure': 'fails without the change, but not in the way that was reported',
  };
  return `${nameOf(check)} ${reasons[reading]}.`;
}

export function neverRan(check: Check): string {
  return `${nameOf(check)} could not run, because set-up failed.`;
}

export function stillFails(check: Check): string {
  return `${nameOf(check)} still fails with the change.`;
}

export function failsAnew(check: Check): string {
  return `${nameOf(check)} still fails with the change, but in another way.`;
}

export function standsUnchanged(check: Check, { failures }: Trial): string {
  return `Nothing was changed, and ${nameOf(check)} ${failures > 0 ? 'fails' : 'passes'}.`;
}

export function breaks(check: Check): string {
  return `${nameOf(check)} passes without the change and fails with it.`;
}

export function isFlaky(check: Check, before: Trial, after: Trial): string {
  const counts = ({ failures, runs }: Trial): string => `${failures} of ${plural(runs, 'run')}`;
  return `${nameOf(check)} gives mixed results on the same code: it failed ${counts(before)} without the change and ${counts(after)} with it.`;
}

export function testsAloneSuffice(paths: string[]): string {
  return `The check passes with only the additions to ${paths.slice(0, 3).map(code).join(', ')}, so they are what turns it green.`;
}

export function code(text: string): string {
  return `\`${shorten(oneLine(redactSecrets(text).replaceAll('`', ' ')), 120)}\``;
}

function nameOf(check: Check): string {
  return `${check.source === 'ci' ? 'CI’s ' : ''}${commandOf(check, code)}`;
}
